"""Where every card is, and how much of that each seat knows."""

from mypy_extensions import i64

from arena.games.hivelink6.rules.cards import FULL_DECK, HAND_SIZE, NAMES, cards_of, names_of
from arena.rules.chance import Rng, shuffled
from arena.rules.game import View


class CardCount:
    """What one seat knew at the last reshuffle.

    The draw pile was empty then, so the other seats had every card that this one had not seen.
    """

    def __init__(self, unseen: list[int], held: int) -> None:
        self.unseen = unseen  # the other seats' hands and face-down discards, sorted
        self.held = held  # how many of those stayed in the hands


class Deck:
    def __init__(self, key: str, hands: list[list[int]], pile: list[int]) -> None:
        self.key = key
        self.hands = hands  # each is kept sorted
        self.pile = pile  # the top card is last
        # Per seat, since the last reshuffle: the cards played face up, and those put face down.
        self.used: list[list[int]] = [[] for _ in hands]
        self.discarded: list[list[int]] = [[] for _ in hands]
        self.reshuffles: i64 = 0
        self.card_counts: dict[int, CardCount] = {}  # replaced whole, so copies share it

    def copy(self) -> "Deck":
        twin = Deck(self.key, [hand.copy() for hand in self.hands], self.pile.copy())
        for seat in range(len(self.hands)):
            twin.used[seat].extend(self.used[seat])
            twin.discarded[seat].extend(self.discarded[seat])
        twin.reshuffles = self.reshuffles
        twin.card_counts = self.card_counts
        return twin

    def spend(self, seat: i64, card: i64, face_down: bool) -> None:
        hand = self.hands[seat]
        place: i64 = 0
        while hand[place] != card:
            place += 1
        (self.discarded if face_down else self.used)[seat].append(hand.pop(place))

    def refill(self, seat: i64) -> None:
        hand = self.hands[seat]
        while len(hand) < HAND_SIZE:
            if not self.pile:
                self._reshuffle()
            card = self.pile.pop()
            place: i64 = len(hand)
            while place > 0 and hand[place - 1] > card:
                place -= 1
            hand.insert(place, card)

    def _reshuffle(self) -> None:
        self.card_counts = {seat: self._count_cards(seat) for seat in range(len(self.hands))}
        spent = sorted([card for cards in self.used + self.discarded for card in cards])
        self.reshuffles += 1
        self.pile = shuffled(spent, self.key, f"reshuffle {self.reshuffles}")
        for cards in self.used + self.discarded:
            cards.clear()

    def _count_cards(self, seat: int) -> CardCount:
        held = _of_others(self.hands, seat)
        return CardCount(sorted(held + _of_others(self.discarded, seat)), len(held))

    def _last_reshuffle(self, seat: int) -> View | None:
        counted = self.card_counts.get(seat)
        if counted is None:
            return None
        return {"unseen": names_of(counted.unseen), "held": counted.held}

    def knowledge(self, seat: int) -> View:
        return {
            "hand": names_of(self.hands[seat]),
            "pile": len(self.pile),
            "used": _names_by_seat(self.used),
            "discarded": names_of(self.discarded[seat]),
            "discard_counts": [len(cards) for cards in self.discarded],
            "reshuffles": self.reshuffles,
            "last_reshuffle": self._last_reshuffle(seat),
        }

    def secrets(self) -> View:
        return {
            "hands": _names_by_seat(self.hands),
            "draw_pile": names_of(self.pile[::-1]),
            "face_down": _names_by_seat(self.discarded),
            "last_reshuffles": [self._last_reshuffle(seat) for seat in range(len(self.hands))],
            "key": self.key,
        }


def deal(players: int, key: str) -> Deck:
    cards = shuffled(FULL_DECK, key, "deal")
    hands = [sorted(_take(cards, HAND_SIZE)) for _ in range(players)]
    return Deck(key, hands, cards)


def restore_deck(whole: View) -> Deck:
    """The deck that gave this view and these secrets."""
    deck = Deck(whole["key"], _cards_by_seat(whole["hands"]), cards_of(whole["draw_pile"][::-1]))
    deck.used = _cards_by_seat(whole["used"])
    deck.discarded = _cards_by_seat(whole["face_down"])
    deck.reshuffles = whole["reshuffles"]
    for seat in range(len(deck.hands)):
        last = whole["last_reshuffles"][seat]
        if last is not None:
            deck.card_counts[seat] = CardCount(cards_of(last["unseen"]), last["held"])
    return deck


def sample_deck(view: View, rng: Rng) -> Deck:
    """A deck that agrees with a view, with the cards that the seat cannot see placed by `rng`."""
    seat: int = view["seat"]
    counts: list[int] = view["discard_counts"]
    others = [other for other in range(len(counts)) if other != seat]
    deck = Deck(rng.key(), [[] for _ in counts], [])
    deck.hands[seat] = sorted(cards_of(view["hand"]))
    deck.discarded[seat] = cards_of(view["discarded"])
    deck.used = _cards_by_seat(view["used"])
    deck.reshuffles = view["reshuffles"]
    seen = deck.hands[seat] + deck.discarded[seat] + [card for row in deck.used for card in row]
    unseen = _without(FULL_DECK, seen)

    theirs: list[int] = []
    last = view["last_reshuffle"]
    if last is not None:
        counted = CardCount(cards_of(last["unseen"]), last["held"])
        deck.card_counts = {seat: counted}
        theirs = _still_theirs(counted, _of_others(deck.used, seat), unseen, rng)
    deck.pile = _without(unseen, theirs)
    rng.shuffle(deck.pile)
    theirs += _take(deck.pile, sum([HAND_SIZE + counts[other] for other in others]) - len(theirs))
    rng.shuffle(theirs)
    for other in others:
        deck.hands[other] = sorted(_take(theirs, HAND_SIZE))
        deck.discarded[other] = _take(theirs, counts[other])
    return deck


def _still_theirs(counted: CardCount, played: list[int], unseen: list[int], rng: Rng) -> list[int]:
    """A guess at the cards that the others have kept since the reshuffle, or put face down."""
    unplayed = _without(counted.unseen, played)
    recycled = len(counted.unseen) - counted.held
    drawn_by_seat = _without(unplayed, unseen)
    possible = _without(unplayed, drawn_by_seat)
    rng.shuffle(possible)
    return possible[: max(0, len(unplayed) - recycled)]


def _names_by_seat(cards_by_seat: list[list[int]]) -> list[list[str]]:
    return [names_of(cards) for cards in cards_by_seat]


def _cards_by_seat(names_by_seat: list[list[str]]) -> list[list[int]]:
    return [cards_of(names) for names in names_by_seat]


def _of_others(cards_by_seat: list[list[int]], seat: int) -> list[int]:
    return [card for other, cards in enumerate(cards_by_seat) if other != seat for card in cards]


def _take(cards: list[int], count: int) -> list[int]:
    return [cards.pop() for _ in range(count)]


def _without(cards: list[int], taken: list[int]) -> list[int]:
    """`cards`, less one copy for each card of `taken`."""
    owed = [0] * len(NAMES)
    for card in taken:
        owed[card] += 1
    rest = []
    for card in cards:
        if owed[card]:
            owed[card] -= 1
        else:
            rest.append(card)
    return rest
