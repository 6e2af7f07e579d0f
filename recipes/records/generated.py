"""Made-up people, businesses and price lists, each written twice as two systems might hold it.

Things come in families that differ in little: a household, a chain, a product's sizes and colours.
Those are the pairs that a scorer must learn to keep apart.
"""

import random
import re
import string
from collections.abc import Callable, Iterator
from datetime import date
from typing import Any

from faker import Faker
from nicknames import NickNamer

from recipes.records.tables import WITHOUT_COUNTERPART, Row, Tables

Thing = dict[str, Any]

_NICKNAMES = NickNamer()
_STREETS = {"Street": "St", "Road": "Rd", "Avenue": "Ave.", "Lane": "Ln", "Boulevard": "Blvd."}
_TRADES = """Cafe, Grill, Bistro, Kitchen, Bakery, Hotel, Dental, Motors, Plumbing, Logistics,
Pharmacy, Books, Bar, Studio, Foods, Consulting, Electrical, Steak House, Pizzeria, Clinic"""
_GOODS = """whiteboard marker, ballpoint pen, copy paper, ring binder, stapler, packing tape,
desk lamp, cordless drill, wood screws, safety gloves, masonry paint, extension lead, garden hose,
plain flour, olive oil, ground coffee, green tea, orange juice, dog food, hand soap, shampoo,
cotton shirt, running shoes, rain jacket, bath towel, frying pan, electric kettle, toaster,
wireless mouse, keyboard, monitor, headphones, memory card, hard drive, toner cartridge, router,
digital camera, microwave oven, vacuum cleaner, speaker, charging cable, batteries, light bulb"""
_QUALITIES = """heavy duty, compact, organic, recycled, portable, classic,
waterproof, stainless steel, slim, eco, fine, extra strong, lightweight, matte, gloss"""
_COLOURS = {"black": "blk", "white": "wht", "red": "red", "blue": "blu", "green": "grn"}
_UNITS = [("g", "kg", 1000), ("ml", "l", 1000), ("mm", "cm", 10), ("cm", "m", 100), ("GB", "", 0)]
_TOPICS = """order, invoice, refund, payment, printer, laptop, VPN, account, password, parcel,
login page, server, export, subscription, email, wifi, report, licence, card, delivery, SSO, API"""
_STATES = """late, missing, broken, overdue, failed, down, not working, very slow, stuck, expired,
declined, never arrived, keeps crashing, won't load, needs approval, charged twice, locked out"""
_REQUESTS = """reset, cancel, change, update, track, renew, delete, set up, can't open, how to find,
problem with, question about, unable to access, error in, please resend, request for"""


def _listed(words: str) -> list[str]:
    return re.split(r",\s", words)


class Maker:
    #: How many kinds of short text `subject` writes.
    SUBJECTS = 10

    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self._fakers = [Faker(locale) for locale in ("en_US", "en_GB", "en_IN")]
        self._foreign = Faker("de_DE")
        for faker in [*self._fakers, self._foreign]:
            faker.seed_instance(seed)
        self._cities = [self._fakers[n % 2].city() for n in range(60)]
        self._brands = [self._fakers[n % 3].last_name() for n in range(60)]

    def _often(self, chance: float) -> bool:
        return self.rng.random() < chance

    def _faker(self) -> Faker:
        return self.rng.choices(self._fakers, (6, 3, 1))[0]

    def _digits(self, count: int) -> str:
        return str(self.rng.randrange(2 * 10 ** (count - 1), 10**count))

    def _mistyped(self, text: str, chance: float) -> str:
        if len(text) < 4 or not self._often(chance):
            return text
        at = self.rng.randrange(1, len(text) - 1)
        other = self.rng.choice(string.digits if text[at].isdigit() else string.ascii_lowercase)
        middle = self.rng.choice(
            [text[at + 1] + text[at], text[at + 1], other + text[at + 1], text[at] + text[at:][:2]]
        )
        return text[:at] + middle + text[at + 2 :]

    def _or_blank(self, text: str, chance: float) -> str:
        return "" if self._often(chance) else text

    def _place(self) -> Thing:
        rng = self.rng
        return {
            "number": rng.randint(1, rng.choice([60, 300, 9000])),
            "street": self._faker().last_name(),
            "way": rng.choice([*_STREETS]),
            "flat": rng.choice("123456ABC") if self._often(0.2) else "",
            "city": rng.choices(self._cities, [1 / n for n in range(1, 61)])[0],
            "phone": self._digits(10),
            "british": self._often(0.4),
        }

    def _address(self, place: Thing, noise: float) -> str:
        way = self.rng.choice([place["way"], _STREETS[place["way"]]])
        text = f"{place['number']} {self._mistyped(place['street'], noise)} {way}"
        if place["flat"] and not self._often(noise):
            text = self.rng.choice(["Flat {1}, {0}", "{} Apt {}"]).format(text, place["flat"])
        if self._often(noise):
            text += f" near {self._faker().last_name()} {self.rng.choice([*_STREETS])}"
        return text

    def _phone(self, place: Thing, noise: float) -> str:
        digits = place["phone"] if not self._often(noise) else self._digits(10)
        british = ["+44 {} {} {}", "0{} {} {}", "0{}{}{}", "+44 (0){} {}{}"]
        forms = british if place["british"] else ["({}) {}-{}", "{}-{}-{}", "+1 {} {} {}"]
        digits = self._mistyped(digits, noise / 3)
        return self.rng.choice(forms).format(digits[:3], digits[3:6], digits[6:])

    def _person(self, **given: Any) -> Thing:
        faker = self._faker()
        born = date.fromordinal(self.rng.randrange(708_000, 732_000))
        person = {"first": faker.first_name(), "last": faker.last_name(), "born": born}
        person |= self._place() | {"middle": faker.first_name()} | given
        local = self.rng.choice(["{0}.{1}", "{0[0]}{1}{2}", "{0}{2}", "{1}.{0}{2}"])
        local = local.format(person["first"], person["last"], self.rng.randrange(100))
        return {"email": f"{local}@{faker.free_email_domain()}".lower()} | person

    def people(self) -> Iterator[Thing]:
        yield (first := self._person())
        home = {key: first[key] for key in self._place()}
        while self._often(0.3):
            relative = home | {"last": first["last"]}
            if self._often(0.5):
                relative["phone"] = self._digits(10)
            others = [
                relative,
                relative | {"born": first["born"]},
                relative | {"first": first["first"], "phone": self._digits(10)},
                home | {"flat": self.rng.choice("789DE"), "phone": self._digits(10)},
                {"first": first["first"], "last": first["last"]},
            ]
            yield self._person(**self.rng.choices(others, (5, 2, 0.5, 2, 1.5))[0])

    def written_person(self, person: Thing, noise: float) -> Row:
        first, last = person["first"], self._mistyped(person["last"], noise)
        if self._often(noise):
            first = self.rng.choice([f"{first[0]}.", *sorted(_NICKNAMES.nicknames_of(first))[:3]])
        first = self._mistyped(first.title(), noise)
        if self._often(noise / 5):
            last = self._faker().last_name()
        forms = ["{0} {1}", "{1}, {0}", "{0} {2[0]}. {1}", "{0} {2} {1}", "Dr {0} {1}"]
        name = self.rng.choices(forms, (1, noise, noise, noise / 2, noise / 3))[0]
        place = self._place() if self._often(noise / 3) else person
        email = self._faker().free_email() if self._often(noise / 2) else person["email"]
        born = person["born"].strftime(self.rng.choice(["%Y-%m-%d", "%d/%m/%Y", "%d %b %Y"]))
        cells = [
            self._mistyped(email, noise / 3),
            self._phone(person, noise),
            self._address(place, noise),
            self._mistyped(place["city"], noise / 2),
            born[:-1] + self._digits(1) if self._often(noise / 4) else born,
        ]
        name = name.format(first, last, person["middle"])
        return name, *(self._or_blank(cell, 1.5 * noise) for cell in cells)

    def _business(self) -> Thing:
        faker, trade = self._faker(), self.rng.choice(_listed(_TRADES))
        names = [faker.last_name(), f"{faker.first_name()}'s", self._fakers[0].word().title()]
        name = " ".join(self.rng.sample(names, self.rng.choice([1, 1, 2])))
        return self._place() | {"name": name, "trade": trade, "flat": ""}

    def businesses(self) -> Iterator[Thing]:
        yield (first := self._business())
        while self._often(0.3):
            branch = ["name", "trade", *["city"] * self._often(0.5)]
            street = ["street", "way", "city", "british"]
            building = [*street, "number", *["phone"] * self._often(0.3)]
            shared = self.rng.choice([branch, street, street, building])
            yield self._business() | {key: first[key] for key in shared}

    def written_business(self, business: Thing, noise: float) -> Row:
        forms = ["{0} {1}", "{0}", "The {0} {1}", "{0} {1} Ltd", "{1} {0}", "{0} {1} ({2})"]
        name = self.rng.choices(forms, (1, 2 * noise, noise, 2 * noise, noise / 2, noise))[0]
        name = name.format(business["name"], business["trade"], business["city"])
        city = self.rng.choice(self._cities) if self._often(noise) else business["city"]
        place = business | self._place() if self._often(noise / 4) else business
        cells = self._address(place, 1.5 * noise), city, self._phone(business, noise / 2)
        return self._mistyped(name, noise / 2), *(self._or_blank(c, noise / 2) for c in cells)

    def _part_number(self) -> str:
        letters = "".join(self.rng.choices(string.ascii_uppercase, k=4))
        forms = ["{0:.2}-{1}", "{0:.3}-{0[3]}{1:.3}", "{1}", "{0:.2}{1:.3}-{0[3]}"]
        return self.rng.choice(forms).format(letters, self._digits(5))

    def products(self) -> Iterator[Thing]:
        rng = self.rng
        choices: dict[str, Callable[[], Any]] = {
            "brand": lambda: rng.choice(self._brands),
            "goods": lambda: rng.choice(_listed(_GOODS)),
            "quality": lambda: rng.choice(_listed(_QUALITIES)),
            "colour": lambda: rng.choice([*_COLOURS]),
            "size": lambda: rng.choice([8, 16, 30, 50, 75, 100, 250, 400, 500, 750, 1000, 2000]),
            "edition": lambda: rng.choice(["", "", "", "Pro", "Plus", "Mini", "Max"]),
            "pack": lambda: rng.choice([2, 4, 6, 10, 12, 24, 50, 100]),
        }
        shown = ["brand", "goods", *(key for key in [*choices][2:] if self._often(0.55))]
        first = {key: choices[key]() for key in shown}
        first |= {"unit": rng.choice(_UNITS), "code": self._part_number()}
        yield (first := first | {"price": rng.lognormvariate(3, 1.2)})
        seen = {(key, first[key]) for key in shown}
        while self._often(0.55):
            value = choices[key := rng.choice(shown)]()
            code = re.sub(r"\d(?=\d?\D*$)", lambda _: rng.choice(string.digits), first["code"])
            if (key, value) not in seen and code != first["code"]:
                seen.add((key, value))
                code = self._part_number() if key in ("brand", "goods") else code
                yield first | {
                    key: value,
                    "code": code,
                    "price": first["price"] * rng.uniform(0.6, 1.6),
                }

    def written_product(self, product: Thing, noise: float) -> Row:
        rng, (small, large, ratio) = self.rng, product["unit"]
        parts = [product.get("quality", ""), product["goods"]]
        if self._often(noise / 2):
            parts[1] = re.sub(r"(?<=\w)[aeiou](?=\w)", "", parts[1])
        if colour := product.get("colour"):
            parts.append(rng.choice([colour, colour, _COLOURS[colour]]))
        if size := product.get("size"):
            converted = [f"{size / ratio:g} {large}"] if ratio else []
            parts.append(rng.choice([f"{size}{small}", f"{size} {small}", *converted]))
        if pack := product.get("pack"):
            parts.append(rng.choice(["pack of {}", "{} pack", "{}pk", "box of {}"]).format(pack))
        parts = [part if at == 1 else self._or_blank(part, noise) for at, part in enumerate(parts)]
        parts[1] += f" {product.get('edition', '')}".rstrip()
        if self._often(2 * noise):
            parts.append(rng.choice(_listed(_QUALITIES)))
        if self._often(3 * noise):
            rng.shuffle(parts)
        code = product["code"].replace("-", rng.choice(["-", "-", "", " "]))
        code += rng.choice("BWS") * self._often(noise / 2)
        text = self._mistyped(" ".join(filter(None, parts)), noise)
        price = f"{product['price'] * rng.uniform(0.8, 1.25):.2f}"
        return self._or_blank(product["brand"], noise), text, self._or_blank(code, 2 * noise), price

    def subject(self, kind: int) -> str:
        """A short text that says something, and is no name for all its numbers and codes."""
        topic, state, request = (self.rng.choice(_listed(x)) for x in (_TOPICS, _STATES, _REQUESTS))
        number, verb = self._digits(self.rng.randint(2, 6)), self.rng.choice(["is", "was"])
        trouble = self.rng.choice("error issue request problem failure question timeout".split())
        return [
            f"{topic} {state}",
            f"{request} {topic}",
            f"{topic} {number} {state}",
            f"{request} {topic} {number}",
            f"{topic} {self._part_number()} {verb} {state}{self.rng.choice(['', '.'])}",
            f"{topic} {number} {verb} {state} in {self.rng.choice(self._cities)}",
            f"{self._faker().name()} {self.rng.choice(['reported', 'wants', 'sent'])} a {topic}.",
            f"{self.rng.choice(self._brands)} {topic} {trouble}",
            f"{topic} {trouble} {self.rng.choice([number, 'on startup', 'after update', ''])}",
            self._foreign.sentence(),
        ][kind]

    def tables(self, domain: str, count: int, noise: float, repeats: float = 0) -> Tables:
        """`count` things, each on the left, the right or both. A share `repeats` is left twice."""
        headings, family, written = {
            "people": ("name email phone address city born", self.people, self.written_person),
            "businesses": ("name address city phone", self.businesses, self.written_business),
            "price lists": ("brand item part price", self.products, self.written_product),
        }[domain]
        things: list[Thing] = []
        while len(things) < count:
            things += family()
        left, right = [], []
        for thing in self.rng.sample(range(count), count):
            is_left = self._often(0.75)
            left += [thing] * (is_left * (1 + self._often(repeats)))
            right += [thing] * (not is_left or not self._often(WITHOUT_COUNTERPART))
        self.rng.shuffle(right)
        rows = [[written(things[thing], noise) for thing in side] for side in (left, right)]
        return Tables(headings.split(), rows[0], rows[1], left, right)
