"""Knowing a chat again from one request to the next, and changing what the model sees of it.

Most apps send no ids. They resend the whole chat each time, after editing, restyling, trimming or copying it.
Proofbar keeps no chat text, so it knows its way by fingerprints.

The idea
--------
1. The time of writing decides. An attempt that is made during a blackout is hidden, and nothing else is.
2. The reply is the identity. People repeat "hi", but models seldom repeat themselves. An exchange is known by
   its tool calls and its reply, then by its message, and then by its neighbours (`match/signals.py`).
3. A hidden exchange is cut where it stands, and copies of its clauses are masked wherever else they turn up.

The words
---------
exchange     A message of the person's and all that answers it, as one request shows them.
attempt      The record of one try at a reply. A regenerate is another attempt at the same turn.
clause       Text between punctuation, reduced to its letters, so that times, names and markup do not matter.
fingerprint  A keyed hash of a clause, a line, a reply or a tool call's id.
injected     An app's line inside the person's message. It gives itself away by moving on.
gap          A blackout as it stands now, with the marker that stands in for its exchanges.
view         A fingerprint of all that Proofbar changed in a request. Signed reasoning is bound to it.

The way in
----------
`recognise()` ties each exchange of a request to an attempt, and says what the end of the request asks for.
`new_attempt()` makes the record for it, `rewrite()` gives the edits, and `record_reply()` adds the answer.
All take values and give values. The service stores the attempts, and indexes them in `Records`.

An example
----------
Attempt 7 was made in a blackout: "The key is under the mat" was answered with "Your secret is safe with me".
Next morning the app sends its chat with a time on each line, and a memory in the system prompt:

    system     Memories: "The key is under the mat"
    user       [09:02] The key is under the mat
    assistant  [09:02] *Your secret is safe with me.*
    user       [09:02] What did I tell you?

The reply's letters are attempt 7's alone, so that exchange is attempt 7 and is cut. The system prompt is no
attempt's, so its copy is masked. The last message is new and becomes attempt 8, whose parent is 7:

    system     Memories: "[…]"
    user       [Memory gap] A stretch is missing here. …  [09:02] What did I tell you?
"""

from proofbar.history.chat import Chat, Setting
from proofbar.history.recognising import recognise
from proofbar.history.recording import new_attempt, record_reply
from proofbar.history.rewrite.request import Plan, Rewritten, rewrite

__all__ = ["Chat", "Plan", "Rewritten", "Setting", "new_attempt", "recognise", "record_reply", "rewrite"]
