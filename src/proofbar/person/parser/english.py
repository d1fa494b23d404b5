"""English words. Entries are lower case with no apostrophes; a hyphen joins the words of a phrase.

`vocabulary.py` says what each table and role means.
"""

STATES = {
    ("energy", "low", "bare"): """
        tired exhausted sleepy eepy knackered drowsy fatigued worn-out wiped-out tuckered-out pooped
        sleep-deprived running-on-empty running-on-fumes low-on-energy out-of-energy
        cant-keep-my-eyes-open can-barely-keep-my-eyes-open can-hardly-keep-my-eyes-open
        can-barely-stay-awake cant-stay-awake cant-stop-yawning struggling-to-stay-awake no-energy
        zero-energy dead-on-my-feet mad-tired dog-tired struggling-to-keep-my-eyes-open barely-awake
        tired-out cream-crackered""",
    ("energy", "low", "marked"): """
        drained burnt-out burned-out groggy lethargic weary zonked half-asleep low-energy""",
    ("energy", "low", "owned"): """
        beat wiped spent shattered sluggish run-down have-no-energy have-zero-energy got-no-energy
        got-zero-energy dont-have-any-energy dont-have-much-energy have-so-little-energy falling-asleep
        nodding-off out-of-steam dont-have-energy have-barely-any-energy have-like-no-energy
        have-literally-no-energy have-absolutely-no-energy dozing-off drifting-off ready-to-pass-out
        about-to-pass-out about-to-fall-asleep have-very-little-energy dont-have-the-energy
        running-low-on-energy bushed fading-fast out-of-gas out-of-spoons sapped depleted
        ready-to-collapse ready-to-drop""",
    ("energy", "high", "marked"): """
        energized energised wide-awake well-rested full-of-energy bursting-with-energy
        buzzing-with-energy raring-to-go brimming-with-energy fully-charged""",
    ("energy", "high", "owned"): """
        energetic refreshed recharged rested full-of-beans have-so-much-energy have-tons-of-energy
        have-a-lot-of-energy have-lots-of-energy have-loads-of-energy got-so-much-energy
        got-loads-of-energy got-tons-of-energy got-lots-of-energy got-a-lot-of-energy
        got-plenty-of-energy have-plenty-of-energy have-a-ton-of-energy got-a-ton-of-energy invigorated
        rejuvenated""",
    ("focus", "low", "bare"): """
        cant-focus cant-concentrate cant-think-straight cant-stay-focused cant-seem-to-focus
        cant-seem-to-concentrate cant-even-focus cant-even-concentrate cant-really-focus
        cant-really-concentrate cant-fucking-focus cant-fucking-concentrate can-barely-focus
        can-barely-concentrate can-hardly-focus can-hardly-concentrate cant-pay-attention
        struggling-to-focus struggling-to-concentrate having-trouble-focusing
        having-trouble-concentrating having-a-hard-time-focusing having-a-hard-time-concentrating
        finding-it-hard-to-focus finding-it-hard-to-concentrate keep-getting-distracted keep-zoning-out
        keep-spacing-out keep-losing-focus cant-seem-to-stay-focused can-not-focus can-not-concentrate
        struggling-to-stay-focused having-trouble-staying-focused having-a-hard-time-staying-focused
        cant-keep-my-focus cant-keep-focused cant-think-clearly cant-stay-on-task
        keep-getting-sidetracked keep-losing-my-focus keep-losing-concentration""",
    ("focus", "low", "marked"): "distracted unfocused scatterbrained zoning-out spacing-out zero-focus",
    ("focus", "low", "owned"): """
        scattered spaced-out unable-to-focus unable-to-concentrate have-no-focus have-zero-focus
        have-brain-fog losing-focus having-difficulty-focusing having-difficulty-concentrating
        not-able-to-focus not-able-to-concentrate not-focused-at-all have-serious-brain-fog
        have-such-bad-brain-fog got-brain-fog brain-dead got-serious-brain-fog brain-fog-is-awful
        brain-fog-is-bad brain-fog-is-so-bad brain-fog-is-terrible""",
    ("focus", "low", "felt"): "foggy",
    ("focus", "high", "marked"): "hyperfocused hyper-focused in-a-flow-state in-flow-state",
    ("focus", "high", "owned"): """
        focused focussed laser-focused locked-in dialed-in dialled-in clear-headed deep-in-flow in-flow
        in-deep-focus in-the-flow""",
    ("stress", "high", "bare"): """
        stressed stressed-out anxious overwhelmed freaking-out stressing-out panicking frazzled
        having-a-panic-attack having-an-anxiety-attack nervous worried-sick""",
    ("stress", "high", "marked"): "on-edge panicky stressing",
    ("stress", "high", "owned"): """
        tense worried uneasy wound-up a-nervous-wreck under-pressure under-stress under-a-lot-of-pressure
        under-a-lot-of-stress under-so-much-pressure under-so-much-stress under-a-ton-of-pressure
        under-a-ton-of-stress under-tons-of-pressure under-huge-pressure under-too-much-pressure
        have-so-much-anxiety have-so-much-stress jittery spiraling spiralling
        on-the-verge-of-a-panic-attack have-a-lot-of-anxiety under-a-great-deal-of-stress
        under-a-great-deal-of-pressure under-enormous-pressure under-immense-pressure scared terrified
        panicked have-really-bad-anxiety have-such-bad-anxiety stressed-the-fuck-out
        freaking-the-fuck-out petrified scared-to-death scared-shitless a-ball-of-stress
        a-ball-of-anxiety a-bundle-of-nerves a-bit-of-a-nervous-wreck an-anxious-mess having-anxiety
        having-bad-anxiety having-so-much-anxiety having-major-anxiety""",
    ("stress", "low", "owned"): "calm relaxed at-ease at-peace stress-free chilled-out",
    ("stress", "low", "felt"): "peaceful chill serene zen mellow",
    ("mood", "low", "bare"): """
        depressed heartbroken not-in-a-good-mood not-in-a-great-mood not-in-the-best-mood
        down-in-the-dumps""",
    ("mood", "low", "marked"): """
        upset unhappy bummed bummed-out grumpy cranky frustrated pissed-off irritated annoyed devastated
        gutted""",
    ("mood", "low", "owned"): """
        sad miserable lonely angry furious pissed irritable in-a-funk a-bit-down a-little-down
        pretty-down kinda-down kind-of-down grouchy mad bad-mood terrible-mood foul-mood awful-mood
        shitty-mood shit-mood crappy-mood horrible-mood rotten-mood lousy-mood low-mood sour-mood
        grumpy-mood livid crushed distraught disheartened discouraged dejected despondent fuming seething
        heart-broken in-low-spirits""",
    ("mood", "low", "felt"): "down low blue hopeless like-crying empty gloomy",
    ("mood", "high", "bare"): """
        in-the-best-mood in-good-spirits in-high-spirits over-the-moon on-cloud-nine in-great-spirits
        in-excellent-spirits""",
    ("mood", "high", "marked"): "happy overjoyed ecstatic elated thrilled delighted",
    ("mood", "high", "owned"): """
        cheerful joyful giddy upbeat good-mood great-mood fantastic-mood wonderful-mood amazing-mood
        excellent-mood happy-mood cheerful-mood euphoric couldnt-be-happier never-been-happier
        a-happy-camper one-happy-camper lovely-mood brilliant-mood splendid-mood terrific-mood
        awesome-mood chuffed""",
    ("mood", "high", "felt"): """
        great amazing fantastic wonderful on-top-of-the-world excited so-much-joy awesome terrific""",
    ("focus", "high", "bare"): "in-the-zone",
    ("stress", "high", "felt"): """
        a-lot-of-anxiety so-much-anxiety a-lot-of-stress so-much-stress a-lot-of-pressure
        so-much-pressure""",
    ("stress", "high", "self"): """
        is-stressing-me-out are-stressing-me-out is-really-stressing-me-out its-stressing-me-out
        is-giving-me-anxiety its-giving-me-anxiety is-giving-me-so-much-anxiety is-freaking-me-out
        youre-stressing-me-out its-really-stressing-me-out""",
    ("energy", "low", "felt"): "like-a-zombie",
    ("focus", "low", "self"): """
        my-mind-keeps-wandering my-mind-is-wandering my-brain-wont-focus my-mind-is-all-over-the-place
        my-brain-is-fried my-brain-is-mush my-brain-is-foggy my-brain-is-so-foggy my-brain-is-so-fried
        my-brain-is-totally-fried my-brain-is-completely-fried my-brain-feels-like-mush
        my-brain-feels-foggy my-head-is-foggy my-head-is-so-foggy my-head-is-all-over-the-place
        my-thoughts-are-all-over-the-place""",
    ("mood", "low", "self"): "my-heart-is-broken",
}

# What may follow a state without turning it into an idiom: "nervous about", but not "happy about".
COMPLEMENTS = {
    "about over": """
        stressed stressed-out stressing stressing-out anxious nervous freaking-out panicking overwhelmed
        sad upset depressed bummed heartbroken devastated worried-sick gutted frazzled on-edge down low
        miserable tense uneasy panicky""",
    "for": "stressed stressed-out nervous",
    "with by": "stressed stressed-out overwhelmed",
    "by": "distracted keep-getting-distracted",
    "that": "nervous heartbroken devastated gutted sad upset depressed bummed",
    "on": """
        cant-focus cant-concentrate cant-seem-to-focus cant-even-focus can-barely-focus
        struggling-to-focus struggling-to-concentrate having-trouble-focusing
        having-trouble-concentrating cant-stay-focused struggling-to-stay-focused can-barely-concentrate""",
}

# These need a strong degree. "I'm worried about the cache" is an opinion; "I'm so worried about her" is not.
STRONG_COMPLEMENTS = {
    "about": "worried scared terrified angry mad pissed pissed-off furious frustrated annoyed",
    "that": "angry pissed pissed-off furious",
    "with at": "upset frustrated angry furious pissed",
    "to": "nervous",
    "for": "worried scared",
    "without": "miserable lonely sad",
}

ENDINGS = {
    "recovered": "got-my-energy-back have-my-energy-back got-my-second-wind got-a-second-wind",
    "not_distracted": "can-focus-again can-concentrate-again can-finally-focus got-my-focus-back",
    "not_anxious": "calmed-down stopped-panicking stopped-freaking-out stopped-stressing",
    "not_sad": "cheered-up",
}

MEASURES = {
    "energy": "energy energy-level energy-levels social-battery",
    "focus": "focus focus-level concentration attention-span",
    "stress": "stress stress-level stress-levels anxiety anxiety-level anxiety-levels",
    "mood": "mood",
}

LEVELS = {
    ("energy", "low"): "low gone shot drained depleted at-zero zero dead terrible nonexistent in-the-gutter",
    ("energy", "high"): "high great good through-the-roof",
    ("focus", "low"): "low gone shot terrible awful bad trash nonexistent all-over-the-place",
    ("focus", "high"): "high great good sharp on-point",
    ("stress", "low"): "low",
    ("stress", "high"): """
        high bad terrible awful through-the-roof sky-high off-the-charts spiking killing-me acting-up
        flaring-up kicking-in""",
    ("mood", "low"): "low bad terrible awful down shit trash ruined in-the-gutter",
    ("mood", "high"): "good great high amazing fantastic",
}

AILMENTS = {
    "not_tired": "tiredness fatigue exhaustion sleepiness",
    "not_distracted": "brain-fog",
    "not_anxious": "anxiety stress panic nerves nervousness",
    "not_sad": "sadness bad-mood",
}

ROLES = {
    "self": """
        i im ive im-like is-making-me are-making-me its-making-me thats-making-me youre-making-me
        is-really-making-me this-makes-me that-makes-me this-just-makes-me this-has-me i-m""",
    "object": "me",
    "mine": "my",
    "article": "the",
    "link": """
        im am been getting im-like starting-to-get in-a in-an in-such-a in-such-an in-a-bit-of-a
        in-kind-of-a is-making-me are-making-me its-making-me thats-making-me youre-making-me
        is-really-making-me this-makes-me that-makes-me this-just-makes-me this-has-me i-m
        stopped-feeling stopped-being""",
    "feel": "feel feeling starting-to-feel",
    "was": "was felt",
    "measure_link": "is are has been at a an about around like maybe down-to up-to",
    "degree": """
        so very really super pretty quite kinda kind-of sorta sort-of a-bit a-little a-little-bit a-lil
        bit a-tad slightly somewhat too way extremely incredibly totally completely absolutely utterly
        insanely fucking fuckin freaking freakin frickin effing damn goddamn bloody hella mega dead real
        rly lowkey low-key highkey beyond deeply genuinely truly seriously ridiculously unbelievably
        terribly mentally physically emotionally fully extra wicked proper bone v af asf as-fuck as-hell
        as-heck as-shit out-of-my-mind to-the-bone to-death beyond-belief at-all for-shit
        to-save-my-life of-my-mind fairly rather much-more a-tiny-bit awfully hecka mildly so-much still
        just completely-and-utterly as-all-hell legitimately surprisingly unusually properly horribly
        immensely especially equally particularly profoundly overly thoroughly severely downright
        straight-up hugely stupidly goddamned fricking completely-and-totally as-a-dog to-the-max
        big-time like-crazy like-hell quite-a-bit a-wee-bit dang darn hecking so-very ever-so a-lot-more
        wonderfully blissfully weirdly strangely oddly painfully desperately massively uber""",
    "adverb": """
        already also actually literally honestly definitely finally suddenly officially all again legit
        simply both nice-and have all-of-a-sudden myself even sincerely frankly basically admittedly
        personally sitting-here lying-here laying-here out-here as-well""",
    "now": """
        now right-now rn today tonight atm at-the-moment currently this-morning this-afternoon
        this-evening lately all-day these-days this-week tonite this-very-moment all-morning
        all-afternoon all-week recently at-this-point as-we-speak this-second right-this-second
        for-today for-the-day for-tonight all-evening rite-now right-about-now tn irl in-real-life
        this-arvo""",
    "filler": """
        lol lmao lmfao haha hahaha hehe ugh urgh argh omg oh ah aw hmm um uh ok okay yeah yea ya yep yes
        yup nah well wow whew phew sigh god gosh jeez man dude bro bruh fuck shit tbh ngl fr tho though
        sorry hey hi yay oof welp anyway anyways btw not-gonna-lie to-be-honest i-think i-guess i-swear
        idk xd thanks for-some-reason for-no-reason for-once thank-you ty hah heh hahah hahahaha meh
        bleh yikes hello to-be-fair no-joke fyi good-morning idk-why dont-know-why i-dont-know-why
        damn-it dammit goddammit jesus christ oh-my-god oh-man yo ooh for-real like-i-said as-i-said
        i-have-to-say i-gotta-say gotta-say i-must-say gotta-admit i-must-admit i-have-to-admit i-admit
        cant-lie i-mean you-know-what over-here aw-man awh ahh gah grr omfg ffs wtf smh istg no-lie
        i-wont-lie im-not-gonna-lie to-be-completely-honest to-tell-you-the-truth truth-be-told thing-is
        the-thing-is truth-is the-truth-is problem-is the-problem-is by-the-way come-here come-on aaa
        aaaa""",
    "name": "babe baby love honey darling hun buddy mate guys claude boss friend dear bestie sweetheart",
    "not": "not dont aint no-longer not-as not-that stopped-feeling stopped-being",
    "over": """
        anymore any-more any-longer no-longer stopped-feeling stopped-being about-it-anymore
        about-that-anymore about-this-anymore""",
    "gone": """
        gone passed lifted faded worn-off wore-off went-away gone-away subsided over cleared cleared-up
        disappeared vanished evaporated melted-away""",
    "no_more": "not-anymore not-any-more not-anymore-though",
    "and": "and n plus",
    "but": "but yet",
    "because": "because cause cuz coz bc cos since",
    "source": """
        from after thanks-to due-to reading thinking watching waiting looking-at listening seeing hearing
        studying knowing typing writing""",
    "resume": """
        can could lets let please pls plz gonna gotta going need wanna want help what how any tell give
        talk goodnight good-night gn time-for time-to cant might so dont send hold keep tell-me brb bye
        night do-you thanks-for it-hurts for-the-first-time excuse forgive wish-me whats hows wheres""",
    "binding": """
        of to for with when whenever if unless that than as enough in on at by about or until before
        while is are was means and-then""",
    "other": """
        you youre u ur your he hes she shes they theyre his her their everyone everybody someone people
        mom mum dad wife husband boss friend sister brother son daughter girlfriend boyfriend gf bf dog
        cat kid kids user character be stay make look looks sound sounds baby him them girl guy woman
        boy coworker roommate partner team patient client student poor cute adorable look-at what-a-cute
        whats-wrong pup puppy kitten kitty op grandma grandpa children parents""",
    "machine": """
        server servers cpu gpu database cluster battery camera lens npc player sim input field textarea
        element button modal form tab quota pool kernel process redis disk laptop""",
    "past": "was were felt earlier used-to before there-i-am at-the-time last-time as-a-kid i-thought",
    "sleepless": "slept sleep up-all-night insomnia all-nighter didnt-sleep couldnt-sleep",
    "unreal": """
        if unless whenever when whether suppose supposing assuming assume in-case even-if as-long-as
        once provided providing anytime any-time each-time as-soon-as so-long-as hopefully hoping
        praying supposedly allegedly apparently according-to in-theory on-paper either-way just-because""",
    "say": """
        say says said saying tell tells told telling ask asks asked wrote writes texted typed types
        yelled screamed shouted whispered whispers replied claims goes reads was-like hes-like shes-like
        be-like note-read sign-read message-read text-read muttered mutters sighed sighs mumbled mumbles
        murmured murmurs groaned groans moaned sobbed whined complained complains posted posts tweeted
        messaged sings sang repeats repeating announced text-her text-him send-her send-him and-went
        screaming yelling shouting whining moaning the-words captioned chanting singing""",
    "frame": """
        translate translation example e-g lyrics lyric pretend roleplay role-play imagine act-as
        in-character rephrase rewrite proofread paraphrase repeat-after-me sentence phrase quote poem
        caption test-case string regex dialogue how-do-you-say how-do-i-say in-spanish in-french
        in-chinese in-japanese in-german in-english symptoms side-effects side-effect synonym synonyms
        diary continue-the-story saying-this this-message this-email this-text hypothetically
        hypothetical scenario for-instance picture-this in-my-dream in-the-dream chorus test-message""",
    "embedding": """
        think thinks thought know knows believe mean means that like why how what where not dont doesnt
        wish hope act sure until till before after while because-of reason time day days look looks seem
        seems tomorrow next by then as or nor called titled song will ill would id tell-me tells-me
        ask-me decided realize realized dream dreamt admit which maybe perhaps the-second the-moment
        the-minute the-more sorry-if let-me-know-when let-me-know-if tell-me-when tell-me-if not-that
        not-because as-if as-though assumes assumed insists i-thought inb doubt doubts lest""",
    "inverting": "am do does did can could should would will was have to for with is",
    "retract": """
        jk just-kidding sike said-no-one said-nobody sarcasm yeah-right is-a-song is-what-i is-what-id
        thats-what-i-tell says-no-one""",
    "heading": "update status honestly fyi btw ps note today mood check-in ooc edit",
    "out_of": "out-of outta",
    "percent": "percent",
    "thing": "it its this that thats the these those we",
    "neutral": """
        sick-and-tired never-mind dont-like as-a as-an i-could-help i-can-help i-could-be-of-help
        nothing-you-said said-yes said-no say-that-again""",
    "excess": "too",
    "purpose": "to for",
    "exclaiming": "so af asf as-fuck as-hell",
    "pronoun": "i ive",
    "commanding": "feel",
    "habit": """
        every everytime always usually often sometimes normally never generally typically some-days
        most-days half-the-time most-of-the-time all-the-time mondays mornings nights weekends
        other-times othertimes at-times a-lot constantly tend-to tends-to daily as-a-rule in-general
        by-nature since-childhood twice most-of-the-year""",
    "opener": """
        got had took slept woke back home long rough busy crazy hectic been did didnt cant havent no not
        nothing went ran made drank ate done off out up good morning wait please can same two three four
        five six didnt-sleep couldnt-sleep first second third fourth another on check-in update""",
    "placing": """
        in at on during around in-a in-an type output answer respond reply text message email dm post
        tweet search google print enter write""",
    "then": "of if unless with to when whenever or than as-long-as provided try so-long-as said says",
    "carrier": "in-a in-an in-such-a in-such-an in-a-bit-of-a in-kind-of-a am",
    "companion": "hungry cold hot sick sore drunk bored busy starving",
    "contented": "happy",
    "affirming": "is-all here inside",
    "therefore": "so",
    "lamenting": "sad upset depressed bummed heartbroken devastated gutted",
    "result": "left",
    "sequence": "after",
    "causing": "this-makes-me that-makes-me this-just-makes-me this-has-me",
    "strong": """
        so really very super extremely incredibly absolutely fucking insanely seriously af asf as-fuck
        as-hell""",
    "pitying": "poor",
    "narrating": "went fell passed-out crashed called left drove walked",
    "fearing": "stressing freaking-out",
    "listener": "you youre u ur your",
    "in_place": "at in",
    "asking": "arent-we are-we huh eh right am-i you-think",
    "setting": "in at during around without after whatever no-matter by come",
    "copula": "is are being",
    "approving": "go-ahead merge ship commit push proceed deploy lgtm approved continue carry-on",
    "welcome": "joy gratitude love kindness happiness support generosity pride",
    "or": "or nor",
    "musing": "feeling",
    "dating": """
        yesterday ago last-night last-week last-year last-month last-summer last-winter last-weekend
        the-other-day that-day that-night back-then one-day one-time""",
    "amount": "one two three four five six ten twenty give",
    "denying": "kidding joking as-if obviously-not i-wish psych lol-no",
    "ironic": "oh-great oh-joy oh-goody oh-wonderful oh-perfect just-great gee-thanks",
    "thinking": "thought thinks",
    "affected": "is-making-me are-making-me is-really-making-me",
    "closing": "typos rambling",
    "lapse": "didnt couldnt skipped forgot failed fell missed bailed flunked",
    "introducing": "text message line",
}

SPELLINGS = {
    "cannot": "cant",
    "energys": "energy",
    "moods": "mood",
    "anxietys": "anxiety",
    "iam": "im",
    "feelin": "feeling",
    "fel": "feel",
    "gettin": "getting",
    "stressin": "stressing",
    "realy": "really",
    "rlly": "really",
    "fkn": "fucking",
    "fking": "fucking",
    "tird": "tired",
    "tierd": "tired",
    "overwelmed": "overwhelmed",
    "depresed": "depressed",
    "stresed": "stressed",
    "exausted": "exhausted",
    "exhasted": "exhausted",
    "anxous": "anxious",
    "anxius": "anxious",
    "nervious": "nervous",
    "panicing": "panicking",
    "consentrate": "concentrate",
    "hapy": "happy",
    "abt": "about",
}
