"""A worked audit: the shop-users tutorial. Writes reports/audit-shop-users/."""

import contextlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import pydiana
from pydiana._report.audit import audit_files
from pydiana._runtime.output import write_files

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT))
from tests.tutorials import TUTORIALS  # noqa: E402

PRINTED = {"k": 3, "silhouette": "0.7823"}
CODE_GIVES = {"sizes": [1, 1, 58], "silhouette": "0.2266"}
COMMAND = "pydiana audit users.csv --claim {}.json --scaling zscore_n --out {}"


def audited(name, claim):
    """Audit one claim and run its R script. Return the result and R's last line."""
    Path(f"{name}.json").write_text(json.dumps(claim) + "\n")
    result = pydiana.audit("users.csv", f"{name}.json", scaling="zscore_n")
    files = {Path(name, file): text for file, text in audit_files(result).items()}
    write_files(files)
    in_r = subprocess.check_output(["Rscript", "--vanilla", f"{name}/audit.R"], text=True)
    return result, in_r.splitlines()[-1]


def section(title, name, result, r_says):
    stated = result.as_stated or result.outcome
    sizes = ", ".join(map(str, np.sort(np.bincount(stated.labels))))
    return f"""
## {title}

```sh
{COMMAND.format(name, name)}
```

**`{result.verdict}`.** {result.summary}

{"".join(f"- {caution}{chr(10)}" for caution in result.cautions)}\
- The stated settings give sizes {sizes} and the silhouette {stated.silhouette:.4f}.
- Tried: {result.recipes_tried} recipes, and {result.orders_tried:,} fits in other row orders.
- The R script ends with `{r_says}`.

Files: [page]({name}/audit.html), [JSON]({name}/audit.json), [R script]({name}/audit.R).
"""


with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    pd.DataFrame(TUTORIALS["shop users"], columns=["a", "b", "c"]).to_csv("users.csv", index=False)
    page = f"""# A worked audit: the shop-users tutorial

A DIANA tutorial draws 60 shop users in three groups, scales them with `StandardScaler`, cuts at
k = 3 and prints a silhouette of {PRINTED["silhouette"]}. `users.csv` is its data, rebuilt from its
seed. Written by benchmarks/audit_shop_users.py.
"""
    page += section("The printed silhouette", "printed", *audited("printed", PRINTED))
    title = "What the tutorial's code gives: sizes 1, 1, 58 and a silhouette of 0.2266"
    page += section(title, "code", *audited("code", CODE_GIVES))
    Path("README.md").write_text(page)
    made = (path for path in Path().rglob("*") if path.is_file())
    write_files({ROOT / "reports/audit-shop-users" / path: path.read_bytes() for path in made})
print(page)
