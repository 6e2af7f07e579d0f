"""Each rule by itself, on the word lists alone: no model's weights can hide a broken rule."""

import random

import numpy as np
import pytest

from samesense.compare import finders
from samesense.compare.evidence import evidence_of
from samesense.compare.replacement import REPLACEMENT_SIGNALS
from samesense.models.protocols import Reading

NO_LINKS = Reading(0, [], [], np.zeros((0, 0), dtype=np.float32), linked=True)

CONFLICTS = """
negation | I can access it. | I cant access it.
negation | Someone answered. | Nobody answered.
negation | The drug is safe. | The drug is unsafe.
negation | The server responded. | The server failed to respond.
negation | Gum with sugar | Sugar-free gum
negation | The rule still applies. | The rule no longer applies.
negation | I told him not to sign. | I didn't tell him to sign.
negation | Not all tests passed. | No tests passed.
negation | You don't have to attend. | You must not attend.
negation | I got the email but not the code. | I got the code but not the email.
negation | She failed to get the prize. | She was given the prize.
negation | Tom didn't sell the bike to Ann. | Ann bought the bike from Tom.
negation | The server rarely crashes. | The server never crashes.
negation | The plan is anything but simple. | The plan is simple.
negation | He is far from happy. | He is happy.
negation | They didn't do the repairs. | They carried out the repairs.
negation | It is not yet available. | It is no longer available.
negation | It is not necessary to register. | It is necessary not to register.
negation | He can't come. | He doesn't have to come.
negation | Yes. | No.
negation | Yeah | No, thanks.
antonym | How do I lock my card? | How do I unlock my card?
antonym | Turn the volume up. | Turn the volume down.
antonym | I want to opt in to emails. | I want to opt out of emails.
antonym | She voted for the bill. | She voted against the bill.
antonym | He has hyperthyroidism. | He has hypothyroidism.
antonym | He isn't the landlord. | He is the tenant.
antonym | He didn't buy the car. | He sold the car.
antonym | The drug doesn't reduce the risk. | The drug increases the risk.
antonym | Order at least 10. | Order at most 10.
antonym | The shop is not open. | The shop is not closed.
antonym | Lead is denser than iron. | Lead is less dense than iron.
quantity | Flour, 2 kg bag | Flour, 2 lb bag
quantity | I want 3 shirts and 2 ties. | I want 2 shirts and 3 ties.
quantity | Book 2 adults and 2 children in 1 room. | Book 2 adults and 1 child in 1 room.
quantity | Sensor 1 in room 2 on floor 2 | Sensor 1 in room 2 on floor 1
quantity | Sensor 1 in room 8 on floor 7 | Sensor 8 in room 7 on floor 1
quantity | About 200 people came. | About 210 people came.
quantity | Take a tablet. | Take three tablets.
quantity | All users were affected. | Some users were affected.
time | The lease ends on 3 June. | The lease ends on 4 June.
time | The order has shipped. | The order will ship.
antonym | The room is too small for a bed. | The room is small enough for a bed.
quantity | The film is better than the book. | The film is as good as the book.
quantity | You need at least 18 credits. | You need more than 18 credits.
quantity | Some users were affected. | Many users were affected.
time | She agreed to sell the house. | She sold the house.
time | The firm is about to close the plant. | The firm has closed the plant.
time | He left two days ago. | He leaves in two days.
time | The bridge is being built. | The bridge has been built.
time | She used to live in Rome. | She lives in Rome.
time | They used to sell bicycles. | They sell bicycles.
time | The firm previously owned the mill. | The firm still owns the mill.
time | The building was once a school. | The building is a school.
name | Iran rejects the deal | Iraq rejects the deal
name | Ask Mr Brown. | Ask Mr Green.
name | It needs Python 3.10. | It needs Python 3.1.
name | Take vitamin C. | Take vitamin D.
name | Aid for North Korea | Aid for South Korea
category | She bought a red coat. | She bought a blue coat.
category | See a cardiologist. | See a dermatologist.
category | A city in western Ohio | A city in northwest Ohio
category | You must reply. | You may reply.
role | The tenant sued the landlord. | The landlord sued the tenant.
role | The dog bit the man. | The dog was bitten by the man.
role | Flights from Oslo to Rome | Flights to Oslo from Rome
role | The report was sent by the auditor. | The report was sent to the auditor.
role | The song was written by Mary. | The song was written for Mary.
role | She bought flowers for him. | She bought flowers from him.
role | I owe you money. | You owe me money.
role | Python is faster than Java. | Java is faster than Python.
role | It rained, so we left. | It rained because we left.
role | If it beeps, it is full. | If it is full, it beeps.
role | Tom is Ann's father. | Ann is Tom's father.
detail | He should have called her. | He called her.
detail | The test is too hard to pass. | The test is hard to pass.
detail | It is one of the largest cities. | It is the largest city.
detail | Two women and two girls crossed. | Two women crossed.
detail | iPhone 15 Pro case | iPhone 15 case
time | We meet every other Friday. | We meet every Friday.
detail | Use a port other than the default. | Use the default port.
"""
HARMLESS = """
He did not pass the exam. | He failed the exam.
We didn't win the match. | We lost the match.
The plan is anything but simple. | The plan is not simple.
It is far from town. | It is a long way from town.
The bridge is being built. | They are building the bridge.
He should have called. | He ought to have called.
The firm agreed to buy it. | The firm has agreed to purchase it.
It is one of the largest cities. | It is among the largest cities.
A city in northwestern Ohio | A city in northwest Ohio
About 200 people came. | 203 people came.
It is about 10 miles. | It is about 17 km.
The cat is not inside. | The cat is outside.
He seldom eats meat. | He doesn't often eat meat.
He hardly ever eats meat. | He almost never eats meat.
This knife is used to cut bread. | This knife cuts bread.
A tool used to cut wood | A tool that cuts wood
She used to live in Rome. | She once lived in Rome.
He previously worked at Intel. | He has worked at Intel.
He was known to the police. | He was known by the police.
It was sent by Ann to Bo. | It was sent to Bo by Ann.
Everyone except Tom came. | Everyone but Tom came.
I'd like tea rather than coffee. | I prefer tea to coffee.
The door isn't locked. | The door is unlocked.
It is not only cheap but also good. | It is cheap and good.
I didn't see anybody. | I saw nobody.
I don't think it works. | I think it doesn't work.
It is not impossible. | It is possible.
No more than 5 guests may come. | At most five guests may come.
The printer isn't working. | The printer is broken.
Port 80 serves HTTP and port 443 serves HTTPS. | Port 443 serves HTTPS and port 80 serves HTTP.
Sensor 1 in room 8 on floor 7 | On floor 7, in room 8: sensor 1
Open ports 80 and 443 in zones 1 and 2. | Open ports 443 and 80 in zones 2 and 1.
Clause 6 conflicts with clause 14. | Clause 14 conflicts with clause 6.
The UN met in Zürich. | The United Nations met in Zurich.
Müller signed. | Mueller signed.
Initialise the colour palette. | Initialize the color palette.
The tenant sued the landlord. | The landlord was sued by the tenant.
Flights from Oslo to Rome | Flights to Rome from Oslo
Tea, cake and jam are served. | Jam, tea and cake are served.
Elena married Victor. | Victor married Elena.
Java is slower than Python. | Python is faster than Java.
Gold is heavier than silver. | Silver is lighter than gold.
Tea is better than soda. | Soda is worse than tea.
Rome is warmer than Oslo. | Oslo is cooler than Rome.
Yes. | Yeah.
Ann lent Bo a pen. | Bo borrowed a pen from Ann.
It rained, so we left. | We left because it rained.
Eat before you swim. | Swim after you eat.
"""


def rows(table):
    return [tuple(line.split(" | ")) for line in table.strip().split("\n")]


@pytest.mark.parametrize(("kind", "a", "b"), rows(CONFLICTS))
def test_a_conflict_is_found_and_named_in_either_order(kind, a, b):
    for pair in ((a, b), (b, a)):
        leading = evidence_of(*pair, NO_LINKS).findings[0]
        assert leading.kind == kind
        assert leading.strength >= 0.5


@pytest.mark.parametrize(("a", "b"), rows(HARMLESS))
def test_a_look_alike_is_no_conflict(a, b):
    assert evidence_of(a, b, NO_LINKS).findings == []
    assert evidence_of(b, a, NO_LINKS).findings == []


@pytest.mark.parametrize(
    ("a", "b", "relation"),
    [
        ("she walks", "she walked", "inflection"),
        ("the sofa", "the couch", "synonym"),
        ("will step down", "will resign", "synonym"),
        ("two kilos", "2000 g", "same value"),
        ("the FBI", "the Federal Bureau of Investigation", "acronym"),
        ("the data set", "the dataset", "spelling"),
        ("the poodle", "the dog", "broader"),
        ("the dog", "the poodle", "narrower"),
        ("prices rose", "prices fell", "opposite"),
    ],
)
def test_links_have_their_relation(a, b, relation):
    assert evidence_of(a, b, NO_LINKS).alignment.matches[-1].relation.name == relation


def test_a_negation_in_an_added_clause_contradicts_nothing():
    assert evidence_of("I paid.", "I paid, but the courier never came.", NO_LINKS).findings == []


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("We sand the door.", "We paint the door.", {"", "_in_place", "_verb"}),
        ("I own a poodle.", "I own a dog.", {"_by_near"}),
        ("We bought the sofa.", "We purchased the couch.", set()),
        ("We sand the door.", "We paint the ceiling.", set()),
    ],
)
def test_a_lone_replaced_word_is_signalled(a, b, expected):
    for pair in ((a, b), (b, a)):
        signals = evidence_of(*pair, NO_LINKS).signals
        raised = {name for name in REPLACEMENT_SIGNALS if signals[name]}
        assert raised == {f"replaced{suffix}" for suffix in expected}


def test_the_finders_order_makes_no_difference(monkeypatch):
    def described(a, b):
        evidence = evidence_of(a, b, NO_LINKS)
        places = [[t.start for t in f.a + f.b] for f in evidence.findings]
        return [f.kind for f in evidence.findings], places, evidence.signals

    pairs = [row[-2:] for row in rows(CONFLICTS) + rows(HARMLESS)]
    expected = [described(*pair) for pair in pairs]
    for seed in range(4):
        shuffled = random.Random(seed).sample(finders.FINDERS, len(finders.FINDERS))
        monkeypatch.setattr(finders, "FINDERS", shuffled)
        assert [described(*pair) for pair in pairs] == expected
