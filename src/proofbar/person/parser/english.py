"""English words. Entries are lower case with no apostrophes; a hyphen joins the words of a phrase.

`vocabulary.py` says what each table and role means.
"""

STATES = {
    ("tired", "bare"): """
        tired exhausted sleepy eepy knackered drowsy fatigued worn-out wiped-out tuckered-out pooped
        sleep-deprived running-on-empty running-on-fumes low-on-energy out-of-energy
        cant-keep-my-eyes-open can-barely-keep-my-eyes-open can-hardly-keep-my-eyes-open
        can-barely-stay-awake cant-stay-awake cant-stop-yawning struggling-to-stay-awake no-energy
        zero-energy dead-on-my-feet mad-tired dog-tired struggling-to-keep-my-eyes-open barely-awake
        tired-out cream-crackered dead-tired bone-tired can-barely-function running-on-no-sleep
        running-on-zero-sleep eyes-are-closing falling-asleep-standing-up drained zonked half-asleep
        cant-keep-my-head-up need-a-nap-so-bad running-low-on-energy groggy shattered fading-fast
        about-to-pass-out out-of-spoons nodding-off dead-beat out-on-my-feet dead-to-the-world
        fighting-sleep fighting-to-stay-awake could-sleep-for-a-week ready-to-keel-over worn-to-the-bone
        keep-nodding-off keep-dozing-off keep-yawning barely-keeping-my-eyes-open yawning-my-head-off
        ready-to-drop ready-to-collapse ready-to-pass-out about-to-fall-asleep got-no-energy
        got-zero-energy zero-energy-left no-energy-left nothing-left-in-the-tank asleep-on-my-feet
        ready-to-crash cant-keep-my-eyes-open-anymore can-barely-keep-my-head-up eyelids-are-drooping
        eyes-keep-closing eyes-wont-stay-open wrecked-with-tiredness dead-on-my-legs tired-to-the-bone
        no-gas-left-in-the-tank no-gas-left got-zero-energy-left got-no-energy-left eyelids-weigh-a-ton""",
    ("tired", "marked"): """
        lethargic weary low-energy wiped spent burned-out burnt-out tuckered whacked gassed bleary
        bleary-eyed dozy yawning worn-down jet-lagged jetlagged""",
    ("tired", "owned"): """
        beat sluggish run-down have-no-energy have-zero-energy dont-have-any-energy dont-have-much-energy
        have-so-little-energy falling-asleep out-of-steam dont-have-energy have-barely-any-energy
        have-like-no-energy have-literally-no-energy have-absolutely-no-energy dozing-off drifting-off
        have-very-little-energy dont-have-the-energy bushed out-of-gas sapped depleted wrecked done-in
        fried crashing flagging fading buggered a-zombie a-walking-zombie""",
    ("tired", "felt"): "like-a-zombie",
    ("tired", "self"): """
        my-eyes-are-closing my-eyes-keep-closing my-eyelids-are-so-heavy wore-me-out wiped-me-out
        has-worn-me-out has-wiped-me-out tired-me-out my-eyes-are-so-heavy my-eyes-are-heavy
        wiped-me-right-out took-it-out-of-me has-taken-it-out-of-me drained-me exhausted-me knackered-me
        my-eyes-wont-stay-open my-eyelids-are-drooping my-eyelids-are-heavy my-tank-is-empty worn-me-out
        wore-me-right-out done-me-in my-eyelids-weigh-a-ton""",
    ("energetic", "bare"): """
        full-of-energy raring-to-go bouncing-off-the-walls so-much-energy full-of-beans
        buzzing-with-energy bursting-with-energy tons-of-energy loads-of-energy fresh-as-a-daisy pumped-up
        charged-up wide-awake-and-ready bright-eyed-and-bushy-tailed plenty-of-energy lots-of-energy
        too-much-energy way-too-much-energy energized energised energy-to-burn energy-for-days
        got-my-second-wind got-a-second-wind got-energy-to-burn full-of-pep got-way-too-much-energy
        second-wind-just-hit second-wind-hit on-my-second-wind bright-eyed got-energy energy-to-spare
        got-so-much-energy got-loads-of-energy got-tons-of-energy got-lots-of-energy got-a-ton-of-energy
        second-wind-has-hit second-wind-kicked-in second-wind-has-kicked-in bright-eyed-and-bushy
        fizzing-with-energy batteries-fully-charged firing-on-all-cylinders rearing-to-go""",
    ("energetic", "marked"): """
        wide-awake well-rested brimming-with-energy fully-charged energetic refreshed recharged wired
        lively perky peppy amped amped-up revved-up sprightly spry invigorated fired-up rejuvenated bouncy
        zippy""",
    ("energetic", "owned"): """
        rested have-so-much-energy have-tons-of-energy have-a-lot-of-energy have-lots-of-energy
        have-loads-of-energy got-a-lot-of-energy got-plenty-of-energy have-plenty-of-energy
        have-a-ton-of-energy high-energy hyper full-of-life""",
    ("energetic", "felt"): "fresh like-i-could-run-a-marathon",
    ("distracted", "bare"): """
        keep-getting-distracted keep-zoning-out keep-spacing-out keep-losing-focus
        keep-getting-sidetracked keep-losing-my-focus keep-losing-concentration keep-drifting-off
        keep-daydreaming mind-keeps-wandering brain-is-all-over-the-place mind-is-all-over-the-place
        mind-keeps-drifting mind-is-wandering mind-is-elsewhere cant-stop-daydreaming cant-stop-zoning-out
        head-is-all-over-the-place brain-wont-cooperate nothing-is-sinking-in nothing-is-going-in
        keep-losing-my-train-of-thought not-focusing zoning-out spacing-out losing-focus unfocused
        cant-get-my-brain-to-focus keep-losing-my-place mind-is-somewhere-else head-is-somewhere-else
        zero-focus zero-concentration no-focus no-concentration thoughts-keep-drifting
        focus-keeps-slipping distracted cant-get-my-head-in-the-game mind-keeps-wandering-off
        mind-keeps-drifting-off mind-keeps-going-elsewhere attention-span-of-a-goldfish
        away-with-the-fairies brain-wont-focus brain-will-not-focus nothings-going-in nothings-sinking-in
        getting-sidetracked brain-keeps-wandering brain-keeps-drifting head-keeps-drifting
        attention-keeps-drifting attention-keeps-wandering attention-keeps-slipping
        keep-getting-pulled-away brain-wont-stay-on-task minds-all-over-the-place heads-all-over-the-place
        brains-all-over-the-place brain-just-wont-focus have-the-attention-span-of-a-goldfish""",
    ("distracted", "marked"): """
        scatterbrained daydreaming spacey scattered spaced-out distractible distractable sidetracked""",
    ("distracted", "owned"): """
        have-no-focus have-zero-focus have-brain-fog not-focused-at-all have-serious-brain-fog
        have-such-bad-brain-fog got-brain-fog brain-dead got-serious-brain-fog brain-fog-is-awful
        brain-fog-is-bad brain-fog-is-so-bad brain-fog-is-terrible miles-away""",
    ("distracted", "felt"): "foggy",
    ("distracted", "self"): """
        my-mind-keeps-wandering my-mind-is-wandering my-mind-is-all-over-the-place my-brain-is-fried
        my-brain-is-mush my-brain-is-foggy my-brain-is-so-foggy my-brain-is-so-fried
        my-brain-is-totally-fried my-brain-is-completely-fried my-brain-feels-like-mush
        my-brain-feels-foggy my-head-is-foggy my-head-is-so-foggy my-head-is-all-over-the-place
        my-thoughts-are-all-over-the-place my-mind-keeps-drifting my-mind-is-elsewhere
        my-head-is-elsewhere my-brain-is-all-foggy my-brain-is-all-over-the-place
        my-thoughts-keep-drifting my-focus-keeps-slipping my-head-is-somewhere-else
        my-mind-is-somewhere-else my-thoughts-keep-wandering my-brain-wont-focus my-brain-will-not-focus
        my-brain-is-everywhere my-brain-keeps-wandering my-brain-keeps-drifting my-head-keeps-drifting
        my-head-keeps-drifting-off my-attention-keeps-wandering my-attention-keeps-drifting
        my-head-isnt-in-it my-heads-not-in-it my-heads-all-over-the-place my-minds-all-over-the-place
        my-brain-just-wont-focus""",
    ("focused", "bare"): """
        in-the-zone zoned-in locked-tf-in in-a-flow-state in-flow-state deep-in-flow in-deep-focus
        hyperfocused hyperfocusing in-a-total-flow-state in-a-groove in-the-groove in-focus-mode
        deep-in-focus-mode engrossed laser-focused locked-in dialed-in dialled-in deep-in-concentration
        deep-in-the-zone concentrating-hard staying-focused in-full-focus-mode concentrating-nicely
        can-actually-concentrate can-actually-focus in-a-proper-flow in-a-real-flow deep-in-focus
        in-a-flow zeroed-in fully-absorbed got-my-focus found-my-focus found-my-flow in-a-proper-groove
        in-full-flow got-tunnel-vision deep-in-a-flow-state head-down-and-concentrating dead-focused""",
    ("focused", "marked"): """
        hyper-focused concentrating-really-well concentrating-well focusing-really-well focusing-well
        in-a-good-flow concentrating focused immersed absorbed""",
    ("focused", "owned"): """
        focussed clear-headed in-the-flow able-to-focus able-to-concentrate on-task in-flow concentrated
        heads-down""",
    ("calm", "bare"): """
        calm-and-collected cool-calm-and-collected not-a-care-in-the-world cool-as-a-cucumber
        at-total-peace calm-as-anything""",
    ("calm", "marked"): """
        relaxed at-ease zen at-peace chilled-out serene tranquil stress-free blissed-out unwound""",
    ("calm", "owned"): "calm peaceful unbothered",
    ("calm", "felt"): "chill centered centred grounded settled calmer mellow chilled content",
    ("stressed", "bare"): """
        stressed stressed-out overwhelmed stressing-out frazzled drowning-in-stress at-my-breaking-point
        at-breaking-point stressed-tf-out feeling-the-pressure stressing losing-my-mind-with-stress
        stress-overload under-a-lot-of-pressure under-a-lot-of-stress under-so-much-pressure
        under-so-much-stress under-a-ton-of-pressure under-a-ton-of-stress feeling-the-stress
        pressure-is-getting-to-me cracking-under-the-pressure pressure-is-really-getting-to-me
        so-much-pressure-on-me tearing-my-hair-out pulling-my-hair-out at-my-wits-end
        at-the-end-of-my-rope at-the-end-of-my-tether cant-stop-stressing buckling-under-the-pressure
        stressed-to-the-eyeballs""",
    ("stressed", "marked"): "wound-up under-pressure",
    ("stressed", "owned"): """
        under-stress under-tons-of-pressure under-huge-pressure under-too-much-pressure
        have-so-much-stress under-a-great-deal-of-stress under-a-great-deal-of-pressure
        under-enormous-pressure under-immense-pressure stressed-the-fuck-out a-ball-of-stress tense
        wound-so-tight wound-tight so-much-stress""",
    ("stressed", "felt"): "a-lot-of-stress a-lot-of-pressure so-much-pressure",
    ("stressed", "self"): """
        stressing-me-out the-pressure-is-getting-to-me the-pressure-is-really-getting-to-me
        the-stress-is-getting-to-me""",
    ("anxious", "bare"): """
        anxious freaking-out panicking having-a-panic-attack having-an-anxiety-attack nervous worried-sick
        cant-stop-worrying cant-stop-overthinking cant-calm-down sick-with-worry sick-with-nerves on-edge
        a-bundle-of-nerves a-nervous-wreck nervous-wreck a-bag-of-nerves bag-of-nerves bundle-of-nerves
        got-the-jitters have-the-jitters fretting nervy having-a-panic having-a-bit-of-a-panic
        stomach-is-in-knots stomach-in-knots keep-fretting cant-stop-fretting butterflies-in-my-stomach
        nerves-are-shot beside-myself-with-worry out-of-my-mind-with-worry on-tenterhooks
        climbing-the-walls-with-worry a-ball-of-nerves in-a-tizzy got-the-sunday-scaries""",
    ("anxious", "marked"): "panicky worried antsy jittery uneasy apprehensive worrying-myself-sick keyed-up",
    ("anxious", "owned"): """
        have-so-much-anxiety spiraling spiralling on-the-verge-of-a-panic-attack have-a-lot-of-anxiety
        panicked have-really-bad-anxiety have-such-bad-anxiety freaking-the-fuck-out a-ball-of-anxiety
        a-bit-of-a-nervous-wreck an-anxious-mess having-anxiety having-bad-anxiety having-so-much-anxiety
        having-major-anxiety worrying dreading-it in-a-panic""",
    ("anxious", "felt"): "a-lot-of-anxiety so-much-anxiety",
    ("anxious", "self"): """
        giving-me-anxiety giving-me-so-much-anxiety freaking-me-out my-nerves-are-shot
        my-stomach-is-in-knots my-stomachs-in-knots worrying-me my-nerves-are-all-over-the-place
        my-nerves-are-jangling my-nerves-are-frayed my-nerves-are-in-shreds""",
    ("scared", "bare"): """
        terrified petrified scared-to-death scared-shitless scared-stiff shaking-with-fear scared
        bricking-it scared-out-of-my-mind scared-out-of-my-wits frightened shitting-myself scared-witless
        scared-silly quaking-in-my-boots frightened-to-death frozen-with-fear""",
    ("scared", "marked"): "spooked creeped-out",
    ("scared", "owned"): "afraid fearful",
    ("scared", "self"): """
        scaring-me creeping-me-out frightening-me terrifying-me scaring-the-crap-out-of-me
        scaring-the-shit-out-of-me scaring-the-hell-out-of-me giving-me-the-creeps spooking-me
        scaring-the-life-out-of-me scaring-me-to-death""",
    ("sad", "bare"): """
        depressed heartbroken not-in-a-good-mood not-in-a-great-mood not-in-the-best-mood
        down-in-the-dumps cant-stop-crying crying-my-eyes-out bawling-my-eyes-out wanna-cry want-to-cry
        on-the-verge-of-tears close-to-tears been-crying devastated gutted got-the-blues have-the-blues
        bit-down-in-the-dumps bummed-out a-bit-down-in-the-dumps distraught inconsolable heartsick
        in-tears sobbing bawling cant-stop-tearing-up having-a-cry having-a-little-cry having-a-good-cry
        in-floods-of-tears ugly-crying holding-back-tears fighting-back-tears trying-not-to-cry
        feeling-sorry-for-myself crying-my-heart-out a-sobbing-mess welling-up down-in-the-mouth
        in-a-low-mood heavy-hearted cant-shake-this-sadness""",
    ("sad", "marked"): """
        upset unhappy bummed tearful weepy a-bit-blue bit-blue bit-down glum downhearted crestfallen
        dejected despondent mopey sorrowful melancholy teary tearing-up choked-up deflated crying
        miserable""",
    ("sad", "owned"): """
        sad in-a-funk a-bit-down a-little-down pretty-down kinda-down kind-of-down bad-mood terrible-mood
        foul-mood awful-mood shitty-mood shit-mood crappy-mood horrible-mood rotten-mood lousy-mood
        low-mood sour-mood crushed disheartened discouraged heart-broken in-low-spirits grieving hurt
        in-bits""",
    ("sad", "felt"): "down low blue hopeless like-crying empty gloomy",
    ("sad", "self"): """
        my-heart-is-broken my-heart-hurts my-heart-is-breaking my-heart-aches my-heart-is-heavy
        my-heart-is-so-heavy my-heart-feels-heavy my-feelings-are-hurt hurt-my-feelings
        my-heart-feels-so-heavy breaking-my-heart getting-me-down bumming-me-out""",
    ("angry", "bare"): """
        fuming seething livid pissed-off seeing-red shaking-with-rage shaking-with-anger boiling-with-rage
        full-of-rage furious lost-my-temper blood-is-boiling getting-angrier raging hacked-off
        fit-to-be-tied spitting-feathers fumin ragin spitting-mad hopping-mad boiling-mad steaming-mad
        apoplectic steam-is-coming-out-my-ears steam-coming-out-of-my-ears""",
    ("angry", "marked"): """
        pissed enraged outraged irate angry ticked-off cross incensed angy heated mad cheesed-off""",
    ("angry", "owned"): "mad-as-hell",
    ("angry", "felt"): "so-much-anger so-much-rage",
    ("angry", "self"): "my-blood-is-boiling making-my-blood-boil pissing-me-off pissed-me-off",
    ("annoyed", "marked"): """
        grumpy cranky frustrated irritated annoyed peeved miffed aggravated fed-up exasperated narked""",
    ("annoyed", "owned"): "irritable grouchy grumpy-mood",
    ("lonely", "bare"): """
        lonesome lonely starved-for-company dying-of-loneliness its-so-lonely-here its-lonely-here
        feeling-the-loneliness""",
    ("lonely", "owned"): "so-alone have-no-one-to-talk-to have-nobody-to-talk-to",
    ("lonely", "felt"): """
        alone isolated left-out all-alone cut-off like-i-have-nobody like-i-have-no-one invisible
        abandoned""",
    ("happy", "bare"): """
        in-the-best-mood in-good-spirits in-high-spirits over-the-moon on-cloud-nine in-great-spirits
        in-excellent-spirits cant-stop-smiling cant-stop-grinning grinning-like-an-idiot
        smiling-like-an-idiot grinning-from-ear-to-ear walking-on-air overjoyed ecstatic happiest-ive-been
        the-happiest-ive-been the-happiest-ive-ever-been in-very-good-spirits in-such-good-spirits
        on-top-of-the-world couldnt-be-happier never-been-happier pleased-as-punch happy-as-a-clam
        happy-as-can-be jumping-for-joy bursting-with-joy tickled-pink chuffed-to-bits elated thrilled
        chuffed stoked pleased-with-myself buzzing-with-excitement smiling-ear-to-ear grinning-ear-to-ear
        smiling-from-ear-to-ear full-of-joy crying-happy-tears in-a-fab-mood
        cant-wipe-the-smile-off-my-face happy-as-larry beyond-happy on-a-high grinning-like-a-fool
        smiling-like-a-fool giddy-with-excitement giddy-with-joy beside-myself-with-joy psyched""",
    ("happy", "marked"): """
        happy delighted giddy cheerful cheery joyful chipper euphoric excited hyped pumped jubilant
        gleeful""",
    ("happy", "owned"): """
        upbeat good-mood great-mood fantastic-mood wonderful-mood amazing-mood excellent-mood happy-mood
        cheerful-mood a-happy-camper one-happy-camper lovely-mood brilliant-mood splendid-mood
        terrific-mood awesome-mood the-happiest beaming a-happy-girl a-happy-boy a-happy-bunny a-happy-man
        a-happy-woman one-happy-girl buzzing grinning fab-mood cracking-mood sunny-mood one-happy-woman
        one-happy-man one-happy-boy one-happy-bunny one-very-happy-girl so-pleased""",
    ("happy", "felt"): "great amazing fantastic wonderful so-much-joy awesome terrific",
    ("ill", "bare"): """
        under-the-weather sick-as-a-dog coming-down-with-something feverish nauseous nauseated
        running-a-fever running-a-temperature not-feeling-well dont-feel-well not-feeling-too-well
        not-feeling-very-well not-feeling-so-well dont-feel-very-well dont-feel-so-good dont-feel-too-well
        home-sick off-sick sick-in-bed unwell cant-stop-coughing cant-stop-throwing-up keep-throwing-up
        keep-coughing cant-keep-anything-down coughing-my-lungs-out still-sick throwing-up
        coughing-my-lungs-up coughing-up-a-lung came-down-with-something caught-something
        down-with-something got-the-shivers called-in-sick out-sick got-a-temperature have-a-temperature
        burning-up still-ill come-down-with-something hate-being-sick hate-being-ill sick-as-a-parrot
        running-a-fever-of running-a-temp running-a-temp-of""",
    ("ill", "marked"): """
        queasy sniffly congested puking vomiting stuffed-up bunged-up shivery fluey flu-ish snotty""",
    ("ill", "owned"): """
        sick poorly coughing dizzy ill not-well not-at-all-well not-very-well not-too-well crook""",
    ("ill", "felt"): "rough",
    ("pain", "bare"): """
        in-so-much-pain in-a-lot-of-pain in-agony sore-all-over sore-everywhere aching-all-over
        everything-hurts everything-aches in-pain done-my-back-in threw-my-back-out threw-out-my-back
        pulled-a-muscle hurts-all-over hurts-like-hell hurts-to-swallow hurts-to-walk hurts-to-breathe
        hurts-to-move it-hurts-to-swallow it-hurts-to-walk it-hurts-to-breathe it-hurts-to-move cramping
        in-some-pain sharp-pain shooting-pain stabbing-pain ache-all-over hurt-all-over stings-like-mad
        hurts-like-mad hurts-like-crazy stings-like-hell every-step-hurts the-pain-is-unreal
        in-quite-a-lot-of-pain in-a-bit-of-pain in-real-pain in-serious-pain in-loads-of-pain""",
    ("pain", "marked"): "achy",
    ("pain", "owned"): "sore aching",
    ("hungry", "bare"): """
        hungry starving famished ravenous peckish hangry could-eat-a-horse starvin need-food starved
        hunger-pangs got-the-munchies have-the-munchies worked-up-an-appetite weak-with-hunger
        faint-with-hunger hank-marvin dying-of-hunger worked-up-a-real-appetite
        worked-up-a-proper-appetite wasting-away-with-hunger starvin-marvin""",
    ("sleepless", "bare"): """
        tossing-and-turning sleep-wont-come sleep-just-wont-come another-sleepless-night lying-awake
        lying-here-awake wide-awake-in-bed still-trying-to-sleep sleep-isnt-happening
        sleep-just-isnt-happening sleep-is-not-happening sleep-isnt-coming sleep-refuses-to-come
        no-sleep-for-me counting-sheep brain-wont-let-me-sleep sleep-will-not-come sleep-is-not-coming
        sleep-wont-happen too-hot-to-sleep too-cold-to-sleep too-wired-to-sleep sleep-is-evading-me
        sleep-evades-me sleep-is-eluding-me been-trying-to-sleep cant-get-back-off cant-get-a-wink
        not-slept-a-wink-yet havent-slept-a-wink-yet""",
    ("sleepless", "marked"): "sleepless",
    ("sleepless", "self"): """
        keeping-me-awake keeping-me-up wont-let-me-sleep will-not-let-me-sleep isnt-letting-me-sleep
        wont-shut-off-and-let-me-sleep wont-shut-up-and-let-me-sleep wont-switch-off-and-let-me-sleep
        my-brain-wont-let-me-sleep""",
    ("tipsy", "bare"): """
        tipsy wine-drunk shitfaced sloshed sozzled tiddly drunk intoxicated inebriated plastered
        had-a-few-too-many had-one-too-many had-too-much-to-drink three-sheets-to-the-wind not-sober
        got-a-buzz got-a-nice-buzz got-a-good-buzz blitzed bladdered legless drunk-texting
        drunk-as-a-skunk squiffy half-cut day-drunk feeling-the-alcohol feeling-the-wine feeling-the-booze
        feeling-the-drinks pissed-as-a-newt pissed-as-a-fart feeling-the-whiskey feeling-the-beers
        feeling-the-tequila feeling-those-shots feeling-those-drinks feeling-those-margaritas""",
    ("tipsy", "marked"): "hammered buzzed wasted sauced",
    ("tipsy", "owned"): "trashed smashed blotto steaming",
    ("annoyed", "self"): """
        getting-on-my-nerves getting-on-my-last-nerve doing-my-head-in annoying-me winding-me-up
        irritating-me irritating-the-hell-out-of-me annoying-the-hell-out-of-me
        annoying-the-shit-out-of-me annoying-the-crap-out-of-me grinding-my-gears infuriating-me""",
    ("scared", "felt"): "freaked-out",
    ("calm", "self"): """
        my-mind-is-quiet my-mind-feels-quiet my-mind-is-calm my-mind-is-at-ease my-mind-is-still-and-quiet""",
    ("happy", "self"): """
        my-heart-is-bursting-with-joy my-heart-is-so-full my-heart-is-singing my-heart-is-so-full-of-joy
        my-heart-is-full-of-joy""",
    ("pain", "self"): "my-side-hurts my-side-really-hurts",
}

# What may follow a state without turning it into an idiom: "nervous about", but not "happy about".
COMPLEMENTS = {
    "about over about-whether": "stressed anxious scared sad angry annoyed calm happy",
    "with by": "stressed distracted angry annoyed ill pain sleepless calm focused happy sad",
    "at": "angry annoyed",
    "for": "stressed anxious scared hungry happy",
    "off": "tipsy distracted",
    "that": "anxious sad angry annoyed",
    "to": "scared anxious distracted happy",
    "on": "distracted focused",
    "without": "sad lonely sleepless",
    "of": "scared",
    "in": "focused",
}

# What a person may be unable to do, and the state that they are then in.
EFFORTS = {
    "sleepless": """
        sleep sleeping fall-asleep falling-asleep get-to-sleep getting-to-sleep get-back-to-sleep
        fall-back-asleep go-back-to-sleep go-to-sleep get-any-sleep get-off-to-sleep drift-off drop-off
        nod-off doze-off stay-asleep staying-asleep switch-off-and-sleep""",
    "distracted": """
        focus focusing concentrate concentrating stay-focused staying-focused keep-focused pay-attention
        paying-attention think-straight think-clearly stay-on-task keep-my-focus keep-my-mind
        keep-my-attention lock-in settle-to-anything keep-on-task hold-a-thought get-my-head-into-it""",
}

ENDINGS = {
    "recovered": "got-my-energy-back have-my-energy-back",
    "not_distracted": """
        can-focus-again can-concentrate-again can-finally-focus got-my-focus-back stopped-zoning-out""",
    "not_anxious": """
        calmed-down stopped-panicking stopped-freaking-out stopped-worrying stopped-stressing
        stopped-stressing-about-it""",
    "not_sad": "cheered-up cooled-off stopped-crying done-crying",
    "not_ill": """
        fevers-gone fevers-broken over-my-cold over-the-flu over-my-flu recovered-from-the-flu
        recovered-from-my-cold testing-negative finally-tested-negative over-the-cold fully-recovered
        all-recovered over-that-cold over-this-cold""",
    "not_hungry": """
        just-ate just-eaten just-had-dinner just-had-lunch just-finished-dinner just-finished-lunch
        just-finished-eating fed-now all-fed ate-already already-ate just-had-a-snack filled-me-up
        filled-me-right-up belly-is-full finally-ate full-as-a-tick just-had-breakfast full stuffed
        just-had-my-lunch just-had-my-dinner just-had-my-tea just-had-my-breakfast just-had-supper
        hunger-solved ive-eaten-now eaten-now just-had-my-supper""",
    "not_sleepless": """
        finally-fell-asleep finally-slept finally-got-some-sleep finally-got-to-sleep did-get-to-sleep
        managed-to-sleep managed-to-drop-off managed-to-fall-asleep managed-to-get-to-sleep
        eventually-fell-asleep finally-dropped-off finally-drifted-off did-finally-fall-asleep
        did-finally-sleep did-manage-to-drop-off did-manage-to-sleep""",
    "not_tipsy": """
        sobered-up sober-now sober-again stone-cold-sober-again wines-worn-off wine-has-worn-off
        booze-has-worn-off drink-has-worn-off alcohol-has-worn-off""",
    "not_in_pain": "pain-free pain-free-now stopped-hurting no-more-pain",
    "not_focused": "out-of-the-zone lost-my-focus lost-my-flow",
    "not_energetic": "energy-has-worn-off energy-wore-off",
}

MEASURES = {
    "energy": "energy energy-level energy-levels social-battery",
    "focus": "focus focus-level concentration attention-span attention",
    "stress": "stress stress-level stress-levels anxiety anxiety-level anxiety-levels",
    "mood": "mood",
}

LEVELS = {
    "tired": """
        low gone shot drained depleted at-zero zero dead terrible nonexistent in-the-gutter
        at-absolute-zero at-rock-bottom on-the-floor in-the-toilet""",
    "energetic": "high great good through-the-roof off-the-charts",
    "distracted": """
        low gone shot terrible awful bad trash nonexistent all-over-the-place zero slipping fried""",
    "focused": """
        high great good sharp on-point solid rock-solid excellent razor-sharp locked-in insane unreal
        spot-on top-notch""",
    "calm": "low",
    "stressed": """
        high bad terrible awful through-the-roof sky-high off-the-charts spiking killing-me acting-up
        flaring-up kicking-in insane crazy unreal out-of-control maxed-out eating-me eating-me-alive""",
    "sad": """
        low bad terrible awful down shit trash ruined in-the-gutter at-rock-bottom on-the-floor
        in-the-toilet""",
    "happy": "good great high amazing fantastic",
}

AILMENTS = {
    "tired": "tiredness fatigue exhaustion sleepiness drowsiness grogginess",
    "distracted": "brain-fog",
    "stressed": "stress",
    "sad": "sadness bad-mood low-mood funk gloom",
    "anxious": "anxiety panic nerves nervousness jitters worry dread sunday-scaries",
    "angry": "anger rage",
    "lonely": "loneliness",
    "ill": """
        cold head-cold flu fever covid cough stomach-bug stomach-flu strep strep-throat bronchitis
        pneumonia tonsillitis infection food-poisoning nausea chills sniffles runny-nose diarrhea
        norovirus virus sinusitis laryngitis rsv mono gastro uti chickenpox shingles man-flu lurgy
        tummy-bug sick-bug daycare-bug hay-fever hayfever tonsilitis sore-tummy noro malaria dengue
        typhoid measles labyrinthitis""",
    "pain": """
        pain pains headache migraine toothache backache earache stomachache ache cramps cramp sore-throat
        heartburn tummyache bellyache sciatica back-pain arthritis gout backpain""",
    "hungry": "hunger munchies",
    "sleepless": "insomnia",
    "tipsy": "buzz",
}

# What a part of the body is said to do: "my back is killing me".
SYMPTOMS = {
    "pain": """
        hurts hurt hurting aches ache aching sore throbbing pounding killing-me stings stinging splitting
        cramping painful in-agony burning burns agony on-fire in-pain banging thumping kills killing
        tender playing-up acting-up in-bits giving-me-gyp giving-me-grief giving-me-hell giving-me-trouble
        smarting""",
    "hungry": "growling rumbling grumbling growls",
    "ill": "stuffed-up blocked runny",
}

# Words that name a state only in a message that holds one of its cues.
CUED = {
    "tipsy": """
        dizzy woozy spinning spinny room-is-spinning rooms-spinning smashed trashed merry lit giggly
        lightheaded gone-to-my-head went-to-my-head feeling-it buzzing pissed wobbly seeing-double
        went-straight-to-my-head gone-straight-to-my-head going-to-my-head kicking-in kicked-in just-hit
        hitting-me so-gone its-gone-to-my-head rooms-a-bit-spinny the-room-is-spinning fuzzy steaming""",
    "pain": """
        it-hurts it-still-hurts it-really-hurts it-stings they-hurt it-aches hurts still-hurts
        its-throbbing its-so-sore it-burns agony its-hurting it-really-stings it-throbs its-killing-me
        its-really-painful its-so-painful its-very-painful""",
    "sleepless": "still-awake still-up wide-awake still-trying",
}

ROLES = {
    "self": """
        i im ive im-like is-making-me are-making-me its-making-me thats-making-me youre-making-me
        is-really-making-me this-makes-me that-makes-me this-just-makes-me this-has-me i-m has-me have-me
        has-made-me have-made-me left-me got-me has-got-me why-am-i how-am-i youve-made-me doc-says-i
        doctor-says-i doc-said-i doctor-said-i has-put-me why-am-i-this why-do-i-feel why-do-i-feel-this
        you-just-made-me you-made-me never-felt-this never-been-this havent-felt-this havent-been-this
        im-that im-this im-the-one-who ur-making-me has-left-me have-left-me have-got-me never-been-so
        never-felt-so""",
    "object": "me",
    "mine": "my",
    "article": "the",
    "link": """
        im am been getting im-like starting-to-get in-a in-an in-such-a in-such-an in-a-bit-of-a
        in-kind-of-a is-making-me are-making-me its-making-me thats-making-me youre-making-me
        is-really-making-me this-makes-me that-makes-me this-just-makes-me this-has-me i-m stopped-feeling
        stopped-being has-me have-me has-made-me have-made-me left-me got-me has-got-me why-am-i how-am-i
        youve-made-me has-put-me why-am-i-this woke-up you-just-made-me you-made-me never-felt-this
        never-been-this havent-felt-this havent-been-this im-that im-this im-the-one-who ur-making-me
        has-left-me have-left-me have-got-me done-being never-been-so never-felt-so""",
    "feel": """
        feel feeling starting-to-feel why-do-i-feel why-do-i-feel-this never-felt-this havent-felt-this
        do-feel""",
    "was": "was felt",
    "measure_link": """
        is are has been at a an about around like maybe down-to up-to wont-stop keeps from-earlier
        from-before""",
    "degree": """
        so very really super pretty quite kinda kind-of sorta sort-of a-bit a-little a-little-bit a-lil
        bit a-tad slightly somewhat too way extremely incredibly totally completely absolutely utterly
        insanely fucking fuckin freaking freakin frickin effing damn goddamn bloody hella mega dead real
        rly lowkey low-key highkey beyond deeply genuinely truly seriously ridiculously unbelievably
        terribly mentally physically emotionally fully extra wicked proper bone v af asf as-fuck as-hell
        as-heck as-shit out-of-my-mind to-the-bone to-death beyond-belief at-all for-shit to-save-my-life
        of-my-mind fairly rather much-more a-tiny-bit awfully hecka mildly so-much still just
        completely-and-utterly as-all-hell legitimately surprisingly unusually properly horribly immensely
        especially equally particularly profoundly overly thoroughly severely downright straight-up hugely
        stupidly goddamned fricking completely-and-totally as-a-dog to-the-max big-time like-crazy
        like-hell quite-a-bit a-wee-bit dang darn hecking so-very ever-so a-lot-more wonderfully
        blissfully weirdly strangely oddly painfully desperately massively uber def so-bad so-badly sm tf
        lil lil-bit little-bit perfectly well badly good-and stupid crazy ever-so-slightly a-touch half
        soo real-bad to-bits hopping big a-wink like-a-mf as-a-mf wildly madly oh-so horrifically mighty
        plenty kind-a too-much hopelessly mad entirely much very-much for-anything even-more more-and-more
        pure unreasonably pleasantly nicely hard loads with-every-step every-two-mins every-two-minutes
        every-five-minutes every-two-seconds every-five-seconds every-few-minutes by-the-second
        by-the-minute absolutley for-a-monday deadass literally-so right-royally positively dreadfully
        frightfully for-sure as-anything like-mad beyond-words plumb from-hell like-anything a-ton
        out-of-my-head out-of-my-skull to-hell like-a-bitch something-fierce something-awful
        something-rotten doesnt-even-cover-it doesnt-cover-it doesnt-begin-to-cover-it
        is-an-understatement for-toffee in-equal-measure in-my-life""",
    "adverb": """
        already also actually literally honestly definitely finally suddenly officially all again legit
        simply both nice-and have all-of-a-sudden myself even sincerely frankly basically admittedly
        personally sitting-here lying-here laying-here out-here as-well seem-to for-the-life-of-me woke-up
        starting-to obviously somehow continually""",
    "now": """
        now right-now rn today tonight atm at-the-moment currently this-morning this-afternoon
        this-evening lately all-day these-days this-week tonite this-very-moment all-morning all-afternoon
        all-week recently at-this-point as-we-speak this-second right-this-second for-today for-the-day
        for-tonight all-evening rite-now right-about-now tn irl in-real-life this-arvo all-year""",
    "filler": """
        lol lmao lmfao haha hahaha hehe ugh urgh argh omg oh ah aw hmm um uh ok okay yeah yea ya yep yes
        yup nah well wow whew phew sigh god gosh jeez man dude bro bruh fuck shit tbh ngl fr tho though
        sorry hey hi yay oof welp anyway anyways btw not-gonna-lie to-be-honest i-think i-guess i-swear
        idk xd thanks for-some-reason for-no-reason for-once thank-you ty hah heh hahah hahahaha meh bleh
        yikes hello to-be-fair no-joke fyi good-morning idk-why dont-know-why i-dont-know-why damn-it
        dammit goddammit jesus christ oh-my-god oh-man yo ooh for-real like-i-said as-i-said i-have-to-say
        i-gotta-say gotta-say i-must-say gotta-admit i-must-admit i-have-to-admit i-admit cant-lie i-mean
        you-know-what over-here aw-man awh ahh gah grr omfg ffs wtf smh istg no-lie i-wont-lie
        im-not-gonna-lie to-be-completely-honest to-tell-you-the-truth truth-be-told thing-is the-thing-is
        truth-is the-truth-is problem-is the-problem-is by-the-way come-here come-on aaa aaaa oclock
        at-last thats-all ow ouch oww as-usual thank-goodness thank-god of-course my-god shh man-oh-man
        wanted-to-tell-you wanted-to-say wanted-you-to-know just-wanted-to-tell-you just-wanted-to-say
        just-so-you-know pal hun lads yaar lah innit mind-you no-cap bruv fam not-going-to-lie
        im-not-going-to-lie""",
    "name": "babe baby love honey darling hun buddy mate guys claude boss friend dear bestie sweetheart",
    "not": "not dont aint no-longer not-as not-that stopped-feeling stopped-being doesnt done-being",
    "over": """
        anymore any-more any-longer no-longer stopped-feeling stopped-being about-it-anymore
        about-that-anymore about-this-anymore done-being""",
    "gone": """
        gone passed lifted faded worn-off wore-off went-away gone-away subsided over cleared cleared-up
        disappeared vanished evaporated melted-away broke broken eased eased-off stopped let-up let-go
        gone-down come-down died-down settled-down all-gone shifted backed-off""",
    "no_more": """
        not-anymore not-any-more not-anymore-though im-over-it over-it-now that-has-passed its-passed
        thats-passed it-has-passed not-now not-any-longer its-passed-now its-gone-now im-over-it-now
        thats-passed-now thats-gone-now""",
    "and": "and n plus",
    "but": "but yet",
    "because": "because cause cuz coz bc cos since",
    "source": """
        from after thanks-to due-to reading thinking watching waiting looking-at listening seeing hearing
        studying knowing typing writing since here under""",
    "resume": """
        can could lets let please pls plz gonna gotta going need wanna want help what how any tell give
        talk goodnight good-night gn time-for time-to cant might so dont send hold keep tell-me brb bye
        night do-you thanks-for it-hurts for-the-first-time excuse forgive wish-me whats hows wheres
        you-have-no-idea gimme pick""",
    "binding": """
        of to for with when whenever if unless that than as enough in on at by about or until before while
        is are was means and-then without long-enough""",
    "other": """
        you youre u ur your he hes she shes they theyre his her their everyone everybody someone people
        mom mum dad wife husband boss friend sister brother son daughter girlfriend boyfriend gf bf dog
        cat kid kids user character be stay make look looks sound sounds baby him them girl guy woman boy
        coworker roommate partner team patient client student poor cute adorable look-at what-a-cute
        whats-wrong pup puppy kitten kitty op grandma grandpa children parents youve theyve""",
    "machine": """
        server servers cpu gpu database cluster battery camera lens npc player sim input field textarea
        element button modal form tab quota kernel process redis disk laptop thread-pool connection-pool""",
    "past": """
        was were felt earlier used-to before there-i-am at-the-time last-time as-a-kid i-thought
        in-the-past previously formerly initially originally back-in-my""",
    "sleepless": "slept sleep up-all-night insomnia all-nighter didnt-sleep couldnt-sleep",
    "unreal": """
        if unless whenever when whether suppose supposing assuming assume in-case even-if as-long-as once
        provided providing anytime any-time each-time as-soon-as so-long-as hopefully hoping praying
        supposedly allegedly apparently according-to in-theory on-paper either-way just-because
        id-probably id-still i-would-probably""",
    "say": """
        say says said saying tell tells told telling ask asks asked wrote writes texted typed types yelled
        screamed shouted whispered whispers replied claims goes reads was-like hes-like shes-like be-like
        note-read sign-read message-read text-read muttered mutters sighed sighs mumbled mumbles murmured
        murmurs groaned groans moaned sobbed whined complained complains posted posts tweeted messaged
        sings sang repeats repeating announced text-her text-him send-her send-him and-went screaming
        yelling shouting whining moaning the-words captioned chanting singing""",
    "frame": """
        translate translation example e-g lyrics lyric pretend roleplay role-play imagine act-as
        in-character rephrase rewrite proofread paraphrase repeat-after-me sentence phrase quote poem
        caption test-case string regex dialogue how-do-you-say how-do-i-say in-spanish in-french
        in-chinese in-japanese in-german in-english symptoms side-effects side-effect synonym synonyms
        continue-the-story saying-this this-message this-email this-text hypothetically hypothetical
        scenario for-instance picture-this in-my-dream in-the-dream chorus test-message in-the-game
        in-the-story in-this-story in-the-book in-the-movie in-the-rp dear-diary diary-entry my-diary-from""",
    "embedding": """
        think thinks thought know knows believe mean means that like why how what where not dont doesnt
        wish hope act sure until till before after while because-of reason time day days look looks seem
        seems tomorrow next by then as or nor called titled song will ill would id tell-me tells-me ask-me
        decided realize realized dream dreamt admit which maybe perhaps the-second the-moment the-minute
        the-more sorry-if let-me-know-when let-me-know-if tell-me-when tell-me-if not-that not-because
        as-if as-though assumes assumed insists i-thought inb doubt doubts lest probably possibly
        potentially eventually technically supposedly theoretically hardly remember""",
    "inverting": "am do does did can could should would will was have to for with is read reads screams",
    "retract": """
        jk just-kidding sike said-no-one said-nobody sarcasm yeah-right is-a-song is-what-i is-what-id
        thats-what-i-tell says-no-one""",
    "heading": "update status honestly fyi btw ps note today mood check-in ooc edit",
    "out_of": "out-of outta",
    "percent": "percent",
    "thing": "it its this that thats the these those we",
    "neutral": """
        sick-and-tired never-mind dont-like as-a as-an i-could-help i-can-help i-could-be-of-help
        nothing-you-said said-yes said-no say-that-again calm-down locked-in-the mad-respect
        hungry-for-more feeling-down-the scared-to-ask afraid-to-ask mad-about-you mad-about-her
        mad-about-him afraid-so getting-drunk sleep-over sleep-with-you hey-you wierd locked-in-this
        locked-in-a distracted-driving sleep-on-it sleep-on-this got-me-beat buzzed-up head-banging
        at-once hammered-in-the about-whether crying-out ticked-off-everything ticked-off-the
        ticked-off-all ticked-off-my ticked-off-a next-door next-to texted-back wrote-back told-me-off
        told-everyone drop-out ready-to-drop-out gutted-and-scaled gutted-and-cleaned gutted-and-filleted
        alarm-goes""",
    "excess": "too",
    "purpose": "to for",
    "exclaiming": "so af asf as-fuck as-hell",
    "pronoun": "i ive",
    "commanding": "feel",
    "habit": """
        every everytime always usually often sometimes normally never generally typically some-days
        most-days half-the-time most-of-the-time all-the-time mondays mornings nights weekends other-times
        othertimes at-times a-lot constantly tend-to tends-to daily as-a-rule in-general by-nature
        since-childhood twice most-of-the-year no-matter occasionally frequently rarely hardly-ever easily
        chronically perpetually permanently habitually naturally socially a-few-times couple-of-times""",
    "opener": """
        got had took slept woke back home long rough busy crazy hectic been did didnt cant havent no not
        nothing went ran made drank ate done off out up good morning wait please can same two three four
        five six didnt-sleep couldnt-sleep first second third fourth another on check-in update sat
        sitting left just-left lying laying stuck finished came read spent lost saw found head-down""",
    "placing": """
        type output answer respond reply text message email dm post tweet search google print enter write""",
    "then": "of if unless to when whenever or than as-long-as provided try so-long-as said says",
    "carrier": "in-a in-an in-such-a in-such-an in-a-bit-of-a in-kind-of-a am woke-up",
    "companion": "cold hot bored busy sweaty wet broke ready awake cosy cozy warm comfy motivated productive",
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
    "fearing": "stressing freaking-out afraid",
    "listener": "you youre u ur your youve",
    "in_place": "at in on by during",
    "asking": "arent-we are-we huh eh right am-i you-think",
    "setting": "in at during around without after whatever no-matter by come",
    "copula": "is are being",
    "approving": "go-ahead merge ship commit push proceed deploy lgtm approved continue carry-on",
    "welcome": "joy gratitude love kindness happiness support generosity pride power passion",
    "or": "or nor",
    "musing": "feeling",
    "dating": """
        yesterday ago last-night last-week last-year last-month last-summer last-winter last-weekend
        the-other-day that-day that-night back-then one-day one-time""",
    "amount": "one two three four five six ten twenty give months years ages weeks days hours",
    "denying": "kidding joking as-if obviously-not i-wish psych lol-no",
    "ironic": "oh-great oh-joy oh-goody oh-wonderful oh-perfect just-great gee-thanks",
    "thinking": "thought thinks",
    "affected": """
        is-making-me are-making-me is-really-making-me has-me have-me has-made-me have-made-me left-me
        got-me has-got-me youve-made-me has-put-me ur-making-me has-left-me have-left-me have-got-me""",
    "closing": "typos rambling",
    "lapse": "didnt couldnt skipped forgot failed fell missed bailed flunked",
    "introducing": "text message line",
    "body": """
        head back neck stomach tummy belly throat tooth teeth ear ears eye eyes knee knees foot feet leg
        legs arm arms hand hands wrist wrists ankle ankles shoulder shoulders hip hips chest jaw toe toes
        finger fingers thumb elbow muscles joints body temples gums sinuses spine calves thighs heel ribs
        uterus skull forehead face mouth nose shin shins calf thigh butt tailbone heels boobs ovaries
        stitches sunburn wound bruise blister blisters tonsils abs quads guts eyeballs tattoo lungs kidney
        hamstring hamstrings knuckles palm molar gum pelvis""",
    "side": "left right lower upper whole entire poor bad wisdom big little this",
    "having": """
        have got caught getting having down-with came-down-with come-down-with coming-down-with fighting
        fighting-off battling nursing sick-with in-bed-with woke-up-with tested-positive-for dealing-with
        suffering-from stuck-with home-with with laid-up-with diagnosed-with full-of picked-up developed
        day-two-of day-three-of day-four-of giving-me struck-down-with floored-by laid-low-with day-2-of
        day-3-of day-4-of day-5-of cant-shake""",
    "severity": """
        a an the this these such some another bad worst nasty awful terrible horrible killer splitting
        pounding massive huge mild slight high low-grade stupid damn brutal raging sharp dull severe
        bit-of little really stinking rotten wicked major period sinus tension chest ear stomach tummy
        throbbing constant annoying the-worst chronic full-blown blinding cracking banging thumping
        monster stabbing shooting nagging intense bloody fucking freaking heavy serious summer winter kids
        quite-a bit-of-a rly dreadful proper that real lot-of a-lot-of so-much filthy quite-a-lot-of
        a-fair-bit-of loads-of wretched blasted dreaded""",
    "flaring": """
        back bad awful terrible unreal brutal killing-me kicking-my-butt kicking-my-ass hitting
        hitting-hard hitting-me kicking-in acting-up flaring-up getting-worse worse real unbearable
        wont-go-away wont-quit wont-stop strikes-again the-worst winning got-worse got-me wont-break
        is-back came-back back-again not-going-away painful agony insane something-else no-joke setting-in
        creeping-in creeping-back rough intense wont-let-up got-me-again so-bad so-real flaring
        getting-to-me eating-me eating-me-alive playing-up wont-shift wont-budge through-the-roof
        relentless vicious horrendous excruciating driving-me-up-the-wall driving-me-mad driving-me-crazy
        from-hell""",
    "alcohol": """
        wine beer beers vodka tequila whiskey whisky gin rum margarita margaritas cocktail cocktails shots
        pints champagne prosecco cider sake soju booze alcohol mimosas martinis bourbon sangria gins wines
        sherry sherries brandy ciders whiskeys pint shot-of tequilas martini mimosa mojito mojitos spritz
        spritzes rose merlot scotch seltzers claws bubbly ale lager guinness vodkas margs marg pinot
        chardonnay negroni negronis cans bevvies""",
    "drinking": "drinking drank glasses bar pub a-few-too-many one-too-many round rounds drinks",
    "soft_drink": "coffee espresso espressos caffeine tea water soda",
    "injury": """
        burned burnt cut twisted sprained stubbed bumped banged blisters blister advil ibuprofen tylenol
        painkillers paracetamol ow ouch stitches bruise tattoo pulled papercut paper-cut scraped hit
        slammed smacked stung dentist rolled shut trapped jammed tweaked grazed""",
    "laughing": "laughing laughed just-thinking",
    "still": "still again",
    "lasting": "for since",
    "describes_things": "cold pain pains ache chills infection cramp flu covid virus full stuffed",
    "unable": """
        cant can-not can-barely can-hardly struggling-to unable-to not-able-to finding-it-hard-to
        finding-it-impossible-to having-trouble having-a-hard-time having-a-really-hard-time
        having-such-a-hard-time having-difficulty no-way-i-can havent-managed-to havent-been-able-to
        failing-to trying-and-failing-to no-luck finding-it-very-hard-to finding-it-so-hard-to
        finding-it-really-hard-to finding-it-difficult-to impossible-to trying-but-failing-to why-cant-i
        cnt brain-refuses-to my-brain-refuses-to finding-it-very-difficult-to finding-it-so-difficult-to
        cant-get-myself-to cant-make-myself""",
    "opinion": "worried afraid frustrated annoyed fed-up sick cross low down focused relaxed mad",
    "of": "of",
    "bedtime": """
        sheep melatonin bed ceiling sleeping-pill sleeping-pills chamomile trying-to-sleep pillow
        rain-sounds white-noise lying sleep asleep lying-here sleep-wont-come sleep-just-wont-come""",
    "determiner": "a an the this such another",
    "towards": "at with",
    "infinitive": "to",
    "modal": "got get gets became become seemed looked",
    "narrated": "he she his they their",
    "amused": "lol lmao lmfao haha hahaha hilarious funny dying meme joke onions onion",
    "tears": "sobbing bawling in-tears tearing-up teary cant-stop-crying crying",
    "also_laughter": "crying",
    "to_writer": "me us my our",
    "guessing": "think",
    "caption": """
        pps nb notes warning caution tip tips reminder todo to-do list recipe ingredients method
        directions instructions step steps serves total price cost address date time location link subject
        title question answer summary tldr plan pros cons option breakfast lunch dinner also important
        problem error source monday tuesday wednesday thursday friday saturday sunday tomorrow""",
    "greeting": "hi hey hello yo good-morning",
    "satisfied": """
        happy a-happy-camper one-happy-camper couldnt-be-happier never-been-happier thrilled delighted
        pleased ecstatic great""",
    "reviewing": """
        product purchase purchased price quality recommend features device model brand warranty
        performance software customer-service for-the-money overall""",
    "noise": "screaming yelling shouting",
    "rid_of": "no-more finally-over got-over got-rid-of recovered-from shaken-off shook-off",
    "date": "tomorrow monday tuesday wednesday thursday friday saturday sunday deadlines exams",
    "detailing": "here out-here on at with about over out down inside under behind",
}

ADVERB_ENDINGS = "ally fully ously edly ively ably ibly ently antly ingly orly tely"

SPELLINGS = {
    "cannot": "cant",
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
    "drnk": "drunk",
    "streesed": "stressed",
    "plasterd": "plastered",
    "drumk": "drunk",
    "hav": "have",
    "headche": "headache",
    "tmrw": "tomorrow",
    "hungy": "hungry",
    "slep": "sleep",
    "sik": "sick",
    "sikc": "sick",
    "cnat": "cant",
    "alseep": "asleep",
    "enrgy": "energy",
    "relaxd": "relaxed",
    "hedache": "headache",
    "migrane": "migraine",
}
