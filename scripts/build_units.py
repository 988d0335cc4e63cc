"""Write the table of units from pint's registry, so that the library need not load pint.

python scripts/build_units.py
"""

from fractions import Fraction
from pathlib import Path

import pint

TABLE = Path(__file__).parents[1] / "spacy_structsim" / "lexicon" / "data" / "units.tsv"

# Our name for a base unit, pint's name for it, and the units that convert to it, written
# "pint's name: other spellings". Pint's name and its plural are spellings too. A spelling with
# a capital or of one letter must match in case. Months have no fixed length, so stand apart.
UNITS = {
    ("g", "gram"): """gram: g gm gramme grammes; kilogram: kg kgs kilo kilos; milligram: mg;
        microgram: mcg ug µg μg; nanogram: ng; metric_ton: tonne tonnes; ton:;
        pound: lb lbs; ounce: oz; stone:; carat:""",
    ("m", "meter"): """meter: m; kilometer: km kms; centimeter: cm; millimeter: mm;
        micrometer: µm μm micron microns; nanometer: nm; inch: inches in; foot: feet ft;
        yard: yd yds; mile: mi; nautical_mile: nmi; light_year:""",
    ("m^2", "meter**2"): "hectare: ha; acre:; square_foot: sqft; centiare: sqm",
    ("l", "liter"): """liter: l L; milliliter: ml; centiliter: cl; deciliter: dl;
        microliter: µl μl; cubic_centimeter: cc; gallon: gal; quart: qt; pint:; cup:;
        fluid_ounce: fl_oz; tablespoon: tbsp; teaspoon: tsp""",
    ("s", "second"): """second: s sec secs; millisecond: ms; microsecond: µs μs; nanosecond: ns;
        minute: min mins; hour: h hr hrs; day:; week: wk wks; fortnight:""",
    ("month", "month"): "month: mo mos; year: yr yrs; century: centuries; millennium: millennia",
    ("m/s", "meter/second"): "mile_per_hour: mph; kilometer_per_hour: kph kmh kmph; knot:",
    ("°C", "degree_Celsius"): """degree_Celsius: celsius centigrade C ℃;
        degree_Fahrenheit: fahrenheit F ℉; kelvin: K""",
    ("degree", "degree"): "degree: deg °",
    ("byte", "byte"): """byte:; kilobyte: kb; megabyte: mb; gigabyte: gb; terabyte: tb;
        petabyte: pb; kibibyte: kib; mebibyte: mib; gibibyte: gib; tebibyte: tib; bit:;
        kilobit: kbit; megabit: Mb mbit; gigabit: Gb gbit""",
    ("byte/s", "byte/second"): """kilobit/second: kbps; megabit/second: mbps;
        gigabit/second: gbps""",
    (
        "W",
        "watt",
    ): "watt: W; milliwatt: mW; kilowatt: kw; megawatt: MW; gigawatt: gw; horsepower: hp",
    ("J", "joule"): """joule: J; kilojoule: kj; watt_hour: wh; kilowatt_hour: kwh;
        megawatt_hour: MWh; kilocalorie: kcal calorie calories""",
    ("V", "volt"): "volt: V; millivolt: mv; kilovolt: kv",
    ("A", "ampere"): "ampere: A amp amps; milliampere: mA milliamp milliamps",
    ("Ah", "ampere_hour"): "ampere_hour: Ah; milliampere_hour: mah",
    ("Hz", "hertz"): "hertz: hz; kilohertz: khz; megahertz: mhz; gigahertz: ghz",
    ("Pa", "pascal"): """pascal: Pa; hectopascal: hpa; kilopascal: kpa; megapascal: MPa;
        millibar: mbar; psi:; mmHg: mmhg""",
    ("mol", "mole"): "millimole: mmol; micromole: µmol μmol",
}
# Pint's "decade" is the logarithmic unit.
MULTIPLES = [("decade decades", 10, "year", "month")]


def spellings(name: str, others: str) -> list[str]:
    """Pint's name in both numbers and both spellings of "metre", then the others."""
    names = [] if "/" in name or "_per_" in name or name != name.lower() else [name]
    names += [name.replace("meter", "metre").replace("liter", "litre") for name in names]
    if not name.endswith(("ch", "y", "z", "foot", "ium", "psi")) or name == "day":
        names += [f"{name}s" for name in names]
    return list(dict.fromkeys([*names, *others.split()]))


def table() -> str:
    """Rows of spellings, base unit, factor and offset: base = number * factor + offset."""
    registry = pint.UnitRegistry(non_int_type=Fraction)
    registry.define("modern_acre = 43560 * foot ** 2")  # some releases have the US survey acre
    quantity = registry.Quantity
    rows = ["# Written by scripts/build_units.py from pint: spellings, base, factor, offset."]
    for (base, pint_base), units in UNITS.items():
        for unit in units.split(";"):
            name, others = unit.strip().split(":")
            known = "modern_acre" if name == "acre" else name
            zero, one = (quantity(Fraction(n), known).to(pint_base).magnitude for n in (0, 1))
            if isinstance(one, float):
                raise ValueError(f"pint has no exact size for {name}")
            rows.append(f"{' '.join(spellings(name, others))}\t{base}\t{one - zero}\t{zero}")
    for words, count, name, base in MULTIPLES:
        rows.append(f"{words}\t{base}\t{quantity(Fraction(count), name).to(base).magnitude}\t0")
    return "\n".join(rows) + "\n"


if __name__ == "__main__":
    TABLE.write_text(table(), encoding="utf-8")
