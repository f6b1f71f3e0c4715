"""python -m personas.engine.analysis.training --data DIR"""

import argparse
from pathlib import Path

import xxhash

from ..analyser import WEIGHTS
from . import data, models


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the bundled weights of the opinion analysis.")
    parser.add_argument(
        "--data", type=Path, required=True, help="holds knbc, polarity, essay-views and aozora"
    )
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="default: the bundled weights' folder")
    options = parser.parse_args()
    try:
        examples, dictionary = data.examples(options.data), data.polarity_dictionary(options.data)
    except FileNotFoundError as error:
        parser.error(f"{error.filename} is missing. training_data/README.md lists what --data must hold.")
    options.out.mkdir(parents=True, exist_ok=True)
    models.train(examples, dictionary).save(options.out)
    weights = b"".join(path.read_bytes() for path in sorted(options.out.glob("*.*")))
    (options.out / "VERSION").write_text(xxhash.xxh64_hexdigest(weights) + "\n")
    print(f"Trained on {len(examples):,} sentences. Wrote {len(weights) / 1e6:.1f} MB to {options.out}.")


if __name__ == "__main__":
    main()
