"""Tree search for Hex, guided by patterns, and cut short where links prove a result."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from arena.games.bridge.expert.board import NO_SPOT, Board, Frame, board_of
from arena.games.bridge.expert.links import Links
from arena.games.bridge.expert.node import NOBODY, Node, Settings
from arena.games.bridge.expert.patterns import Patterns, learned
from arena.games.bridge.rules import Bridge, BridgeState
from arena.games.bridge.strategy import BridgeStrategy
from arena.rules.chance import Rng
from arena.rules.effort import Advice, Effort

_MAX_NODES: Final = 100_000  # about 400 MB; beyond it the tree stops growing
_TABLE_SIZE: Final = 11  # the board that the chances of first moves were learned on
_WHEN_LOST: Final = 0.4  # the share of its effort that goes into a game that is proved lost


class BridgeExpert(BridgeStrategy):
    def __init__(self, game: Bridge) -> None:
        super().__init__(game)
        self.frame = Frame(game.size)
        self.patterns: Patterns = learned()
        self.settings = Settings()
        self.links = Links()
        self.root: Node | None = None
        self.owners = vec[i64]()  # at the last turn
        self.chosen: i64 = NO_SPOT
        self.grown: i64 = 0

    def advise(self, state: BridgeState, effort: Effort, rng: Rng) -> Advice | None:
        game = state.bridge
        if game.swap and state.empty.count == game.cells:
            gaps = [abs(self.chance_after(c) - 0.5) + 0.03 * rng.fraction() for c in state.legal()]
            return Advice([gaps.index(min(gaps))], 0.5)
        if state.may_swap():
            chance = self.chance_after(list(state.owners).index(0))
            if chance > 0.5:
                return Advice([game.swap_move], chance)
        board = board_of(self.frame, state)
        kept = self.follow(state, board)
        advice = self.think(board, kept, effort, rng)
        self.owners, self.chosen = state.owners[:], self.frame.spots[advice.line[0]]
        return advice

    def chance_after(self, cell: i64) -> float:
        """The chance of the seat that opens here. Other boards go by the nearest sides."""
        size = self.frame.size
        middle = float(size - 1) / 2.0
        place = 0
        for line in (cell // size, cell % size):
            depth = min(line, size - 1 - line)
            depth = 5 if size > 2 and abs(float(line) - middle) < 1.0 else min(depth, 5)
            place = _TABLE_SIZE * place + (
                depth if float(line) <= middle else _TABLE_SIZE - 1 - depth
            )
        return self.patterns.openings[place] / 100

    def follow(self, state: BridgeState, board: Board) -> Node | None:
        """Tell the board of the last two moves, and give the part of the tree after them."""
        old, node, frame = self.owners, self.root, self.frame
        self.root = None
        changed = [frame.spots[c] for c in range(len(frame.spots)) if _differs(state, old, c)]
        own = [spot for spot in changed if board.colours[spot] == board.seat + 1]
        rival = [spot for spot in changed if board.colours[spot] == 2 - board.seat]
        board.last = rival[0] if len(rival) == 1 else NO_SPOT
        board.before_last = own[0] if len(own) == 1 else NO_SPOT
        if own != [self.chosen] or len(rival) != 1 or len(changed) != 2:
            return None
        for spot in own + rival:
            if node is not None:
                spots = list(node.spots)
                node = node.children[spots.index(spot)] if spot in spots else None
        return node

    def think(self, whole: Board, kept: Node | None, effort: Effort, rng: Rng) -> Advice:
        board, links, cells = whole.copy(), self.links, self.frame.cells
        board.fill_in()
        if board.copy().connects(0) or board.copy().connects(1):
            board = whole  # the stones that were filled in must still be played
        links.search(board, board.seat, effort)
        if links.key >= 0:
            return Advice([cells[links.winning_spot(board)]], 1.0)
        links.search(board, 1 - board.seat, effort)
        lost = links.joined
        root = self.new_node(board, board.empty[: board.count] if lost else links.must_play(board))
        if kept is not None:
            root.inherit(kept)
        self.grown = i64(root.total / self.settings.expand_after)
        if not lost:
            self.grow(root, board, 1.0, effort, rng)
            lost = root.winner == 1 - board.seat
        if lost:  # the rival may still go wrong, so play what the playouts like
            root = self.new_node(whole, whole.empty[: whole.count])
            self.grow(root, whole, min(1.0, effort.used + _WHEN_LOST), effort, rng, False)
        self.root = None if lost else root
        line: list[int] = []
        node: Node | None = root
        while node is not None and len(node.spots):
            edge = node.ranked()[0]
            if cells[node.spots[edge]] in line or whole.colours[node.spots[edge]]:
                break  # a kept node may know nothing of a later move
            line.append(cells[node.spots[edge]])
            node = node.children[edge]
        edge = root.ranked()[0]
        mean = (root.wins[edge] + 0.5) / (root.visits[edge] + 1.0)
        return Advice(line, 0.0 if lost else 1.0 if root.winner == board.seat else mean)

    def new_node(self, board: Board, spots: vec[i64]) -> Node:
        node = Node(board, spots, self.patterns, self.settings, 0.0)
        node.examined = True
        return node

    def grow(
        self, root: Node, board: Board, until: float, effort: Effort, rng: Rng, proving: bool = True
    ) -> None:
        count: i64 = 0
        while root.winner == NOBODY and effort.used < until:
            self.simulate(root, board.copy(), proving, effort, rng)
            effort.spend(1.0)
            count += 1
            if count % 64 == 0:
                order = root.ranked()
                if len(order) < 2 or root.standing(order[1]) < 0:
                    return
                if effort.is_decided(root.visits[order[0]] - root.visits[order[1]]):
                    return

    def examine(self, old: Node, board: Board, effort: Effort) -> Node:
        """The node again, with only the moves that stop the rival's half links."""
        filled = board.fill_in()
        self.links.search(board, 1 - board.seat, effort)
        node = self.new_node(board, self.links.must_play(board))
        node.inherit(old)
        node.fills = vec[i64]([4 * spot + board.colours[spot] for spot in filled])
        if board.copy().connects(board.seat):
            node.winner = board.seat
        elif self.links.joined:
            node.winner = 1 - board.seat
        return node

    def simulate(self, node: Node, board: Board, proving: bool, effort: Effort, rng: Rng) -> None:
        settings = self.settings
        path: list[Node] = []
        edges: list[int] = []
        winner: i64 = NOBODY
        while winner == NOBODY:
            edge = node.select(settings.rave)
            if edge < 0 and node.examined:
                winner = node.winner = 1 - node.seat
                break
            if edge < 0:  # the moves that it lacks may save it
                node.total = max(node.total, settings.examine_after)
                break
            if board.colours[node.spots[edge]]:  # filled in since the node was made
                node.drop(edge)
                node.examined = False
                continue
            path.append(node)
            edges.append(edge)
            board.play(node.spots[edge])
            child = node.children[edge]
            if child is None:
                if node.visits[edge] < settings.expand_after or self.grown > _MAX_NODES:
                    break
                if not board.count:
                    break
                self.grown += 1
                spots = board.empty[: board.count]
                child = Node(board, spots, self.patterns, settings, settings.least_prior)
            elif proving and not child.examined and child.total >= settings.examine_after:
                child = self.examine(child, board, effort)
            for fill in child.fills:
                if not board.colours[fill >> 2]:
                    board.put(fill >> 2, fill & 3)
            node.children[edge] = child
            node, winner = child, child.winner
        proved = winner != NOBODY
        if not proved:
            self.patterns.playout(board, rng)
            winner = 0 if board.connects(0) else 1
        for step, visited in enumerate(path):
            visited.credit(edges[step], winner, board.colours)
        if proved and path:
            parent = path[-1]
            if winner == parent.seat:
                parent.winner, parent.best = winner, edges[-1]
            else:
                parent.drop(edges[-1])


def _differs(state: BridgeState, old: vec[i64], cell: i64) -> bool:
    return state.owners[cell] != (old[cell] if len(old) else -1)
