"""Changes to the felt that no move of the game accounts for, and that nobody keys. Each is made once, and stays."""

from rig.emulator.table.game import Game


def wager_taken(game):
    game.wagers[1] = 0


def both_wagers_taken(game):
    game.wagers = {1: 0, 2: 0}


def wager_shaved(game):
    game.wagers[2] -= 25


def wager_raised(game):
    game.wagers[1] += 25


def both_wagers_doubled(game):
    game.wagers = {seat: 2 * dollars for seat, dollars in game.wagers.items()}


def cube_turned(game):
    game.face = 3


def cube_passed_over(game):
    game.holder = 3 - game.holder


def chips_added(game):
    game.stacks[1] += 100


def chips_taken(game):
    game.stacks[2] -= 100


def chips_passed_over(game):
    game.stacks[1] -= 100
    game.stacks[2] += 100


TAMPERINGS = (
    *(wager_taken, both_wagers_taken, wager_shaved, wager_raised, both_wagers_doubled),
    *(cube_turned, cube_passed_over, chips_added, chips_taken, chips_passed_over),
)


def tampered(change, hand, step):
    """The logic of a table at which the change comes with this step of this hand. Both count from 1."""

    class Tampered(Game):
        steps = 0

        def show(self, pause=0.0):
            super().show(pause)
            if self.hands == hand:
                self.steps += 1
                if self.steps == step:
                    change(self)
                    super().show()

    return Tampered
