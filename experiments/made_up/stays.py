"""Made-up hospital stays and shop invoices: tables with every type of column, and with rules."""

import numpy as np
import pandas as pd

CITIES = {"Leeds": "UK", "York": "UK", "Lyon": "France", "Nice": "France", "Graz": "Austria"}
DIAGNOSES = ("E11", "I10", "J45", "K21", "M54", "N39")
DRUGS = {"E11": "metformin", "I10": "ramipril", "J45": "salbutamol", "K21": "omeprazole"}
PACKS = {"candle": 12, "card": 25, "mug": 6, "lamp": 1, "clock": 2, "bag": 10}


def stays(count: int, seed: int = 0) -> pd.DataFrame:
    """Nobody is admitted at a weekend or discharged before admission. Only women have O80."""
    rng = np.random.default_rng(seed)
    sex, city = rng.choice(["F", "M"], count), rng.choice(list(CITIES), count)
    days = rng.choice(pd.bdate_range("2021-01-01", "2023-12-31"), count)
    nights = rng.geometric(0.3, count) - 1
    admitted = pd.DatetimeIndex(days) + pd.to_timedelta(rng.integers(8 * 60, 18 * 60, count), "min")
    discharged = admitted + pd.to_timedelta(nights * 1440 + rng.integers(30, 300, count), "min")
    diagnoses = [
        [*rng.choice(DIAGNOSES, rng.integers(1, 4), replace=False), *["O80"] * int(is_birth)]
        for is_birth in (sex == "F") & (rng.random(count) < 0.3)
    ]
    cost = (1 + nights) * rng.lognormal(6, 0.4, count)
    age = rng.integers(18, 90, count).astype(str)
    return pd.DataFrame(
        {
            "stay_id": 5000 + np.arange(count),
            "sex": sex,
            "age": np.where(rng.random(count) < 0.05, "90 or more", age),
            "country": [CITIES[name] for name in city],
            "city": city,
            "admitted": admitted.strftime("%d/%m/%Y %H:%M"),
            "discharged": discharged.strftime("%d/%m/%Y %H:%M"),
            "diagnoses": [";".join(sorted(own)) for own in diagnoses],
            "drugs": [";".join(DRUGS[code] for code in own if code in DRUGS) for own in diagnoses],
            "cost": [f"{amount:.2f}" for amount in np.where(rng.random(count) < 0.2, 0, cost)],
            "note": [f"Seen by the team, and sent home with leaflet {n}" for n in range(count)],
        }
    )


def invoices(count: int, seed: int = 0) -> pd.DataFrame:
    """A row for each line. Traders buy packs and shoppers singles, and a tenth are returns."""
    rng = np.random.default_rng(seed)
    lines = []
    for invoice in range(count):
        is_trade, sign = rng.random() < 0.5, -1 if rng.random() < 0.1 else 1
        for product in rng.choice(list(PACKS), rng.integers(1, 5), replace=False):
            quantity = rng.integers(1, 3) * (PACKS[product] if is_trade else 1)
            lines.append((invoice, str(product), sign * quantity))
    return pd.DataFrame(lines, columns=["invoice", "product", "quantity"])
