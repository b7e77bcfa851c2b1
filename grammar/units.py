"""Currencies and units, however they are spelt."""

import re
from collections.abc import Iterable

# Not every ISO code: ALL, CUP, PEN and TOP are more often words.
_CODES = (
    "AED AFN AOA ARS AUD AZN BDT BGN BHD BIF BRL BWP BYN CAD CDF CHF CLP CNY COP CRC CVE CZK DJF DKK DOP "
    "DZD EGP ETB EUR FJD GBP GHS GNF GTQ HKD HNL HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KHR KMF "
    "KRW KWD KZT LBP LKR LYD MAD MDL MGA MKD MMK MNT MRU MUR MWK MXN MYR MZN NAD NGN NOK NPR NZD OMR PHP "
    "PKR PLN PYG QAR RON RSD RUB RWF SAR SCR SEK SGD THB TND TRY TTD TWD TZS UAH UGX USD UYU UZS VES VND "
    "XAF XOF XPF ZAR ZMW"
)
# Those that several currencies share, such as kr, stay as they are written.
_SYMBOLS = {
    **{"€": "EUR", "£": "GBP", "$": "USD", "¥": "JPY", "￥": "JPY", "₹": "INR", "₽": "RUB", "₩": "KRW"},
    **{"₪": "ILS", "₺": "TRY", "₴": "UAH", "₦": "NGN", "₱": "PHP", "₫": "VND", "฿": "THB", "R$": "BRL"},
    **{"US$": "USD", "$US": "USD", "CA$": "CAD", "C$": "CAD", "$CA": "CAD", "AU$": "AUD", "A$": "AUD"},
    **{"NZ$": "NZD", "HK$": "HKD", "S$": "SGD", "MX$": "MXN", "zł": "PLN", "Kč": "CZK", "Ft": "HUF"},
    **{"lei": "RON", "Fr.": "CHF", "kr": "kr", "kr.": "kr", "FCFA": "FCFA", "DH": "MAD"},
    **{
        "руб.": "RUB",
        "лв.": "BGN",
        "грн": "UAH",
        "Rp": "IDR",
        "Rs": "Rs",
        "Rs.": "Rs",
        "円": "JPY",
        "元": "CNY",
    },
}
_NAMES = {"euro": "EUR", "euros": "EUR", "dollar": "USD", "dollars": "USD"}
CURRENCIES = {code: code for code in _CODES.split()} | _SYMBOLS | _NAMES

# A unit, then its other spellings.
_MEASURES = (
    "%|pct|percent, mg, g, kg|kgs, t|tonne|tonnes, lb|lbs, oz, ml, cl, l|litre|litres|liter|liters, gal, "
    "mm, cm, m, km, mi|mile|miles, ft, m², m³, ha, kWh, MWh, kW, °C, °F, kB, MB|Mo, GB|Go, TB, ms, sec, "
    "min|mins|minute|minutes, h|hr|hrs|hour|hours|heure|heures, days|day, jours|jour, weeks|week, "
    "semaines|semaine, months|month, mois, years|year, ans|an, pcs|pc|piece|pieces|pièce|pièces, "
    "units|unit, unités|unité"
)
_UNITS = {name: names.split("|")[0] for names in _MEASURES.split(", ") for name in names.split("|")}
_EXACT = CURRENCIES | _UNITS
# 5 M is millions, and 5G a network.
_ANY_CASE = {name.lower(): unit for name, unit in _EXACT.items() if name[1:] or name == "l"} | {"ft": "ft"}


def _one_of(spellings: Iterable[str]) -> str:
    ordered = sorted(spellings, key=len, reverse=True)
    words = "|".join(re.escape(name) for name in ordered if name[-1].isalpha())
    longer = "|".join(re.escape(name) for name in ordered if name[1:] and not name[-1].isalpha())
    signs = "".join(re.escape(name) for name in ordered if not name[1:] and not name.isalpha())
    # One look-ahead for all the words, since one each is slow to compile.
    return f"(?i:{longer}|(?:{words})(?![a-zé])|[{signs}])"


# Patterns with no group, to find them in prose.
CURRENCY = _one_of(CURRENCIES)
UNIT = _one_of(_EXACT)


def unit_of(spelling: str) -> str:
    """A currency's ISO code, "%" or a unit's usual spelling; "" for any other word."""
    return _EXACT.get(spelling) or _ANY_CASE.get(spelling.lower(), "")


def is_currency(unit: str) -> bool:
    return unit in CURRENCIES
