"""Messages in any order, against a model of what each must get."""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

import ggp
from tests.support.rules import TIC_TAC_TOE
from tests.support.wire import post, say, send, start_message

GAME = ggp.load("tic_tac_toe", "prover")
ids = st.sampled_from(["m", "n"])
MALFORMED = [
    "())",
    "(play)",
    "(start m xplayer)",
    "(start m x (a) soon 1)",
    "(abort)",
    "(dance)",
    "(a) (b)",
    "()()",
    "(",  # The server waits for the rest of this one, and Hypothesis favours the first in a list.
]


def test_messages_in_any_order(address):
    class Master(RuleBasedStateMachine):
        match = None

        @rule(match_id=ids, role=st.sampled_from(GAME.roles))
        def start(self, match_id, role):
            reply = say(address, start_message(match_id, role, clocks="60 60"))
            if self.match is None:
                self.match = match_id
                self.role = role
                self.state = GAME.initial
                self.has_played = False
            is_repeated = (match_id, role, False) == (self.match, self.role, self.has_played)
            assert reply == ("ready" if is_repeated else "busy")

        @rule(match_id=ids, rules=st.sampled_from(["(role a) (<= b (not b))", TIC_TAC_TOE]))
        def start_with_bad_rules_or_role(self, match_id, rules):
            status, _, body = send(address, post(start_message(match_id, "nobody", rules)))
            assert (status, body) == (200, b"busy") if self.match else status == 400

        @rule(match_id=ids, choice=st.integers(0, 8) | st.none())
        def play(self, match_id, choice):
            news = "nil"
            if match_id == self.match and choice is not None and not GAME.is_terminal(self.state):
                legal = [GAME.legal(self.state, role) for role in GAME.roles]
                moves = [own[choice % len(own)] for own in legal]
                self.state = GAME.next(self.state, moves)
                news = f"({' '.join(moves)})"
            reply = say(address, f"(PLAY {match_id.upper()} {news})")
            if match_id == self.match:
                self.has_played = True
                assert reply == (GAME.legal(self.state, self.role) or ["nil"])[0]
            else:
                assert reply == "busy"

        @precondition(lambda self: self.match)
        @rule(news=st.sampled_from(["((mark 9 9) noop)", "(noop)", "(noop noop noop)", "((()) ())"]))
        def play_what_cannot_have_happened(self, news):
            self.has_played = True
            say(address, f"(play {self.match} {news})", status=400)

        @rule(match_id=ids, form=st.sampled_from(["(abort {})", "(stop {} nil)", "(stop {})", "(stop {} (x y))"]))
        def end(self, match_id, form):
            reply = say(address, form.format(match_id))
            if "stop" in form:
                assert reply == ("done" if match_id == self.match else "busy")
            else:
                assert reply == ("aborted" if self.match in (match_id, None) else "busy")
            self.match = None if match_id == self.match else self.match

        @rule(text=st.sampled_from(MALFORMED))
        def malformed(self, text):
            say(address, text, status=400)

        @invariant()
        def info_tells_the_truth(self):
            assert ("busy" if self.match else "available") in say(address, "(info)")

        def teardown(self):
            say(address, f"(abort {self.match})")

    run_state_machine_as_test(Master, settings=settings(max_examples=20, stateful_step_count=30))
