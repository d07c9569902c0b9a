"""Four-cluster fuzzy c-means on a 1000 x 750 film, beside fuzzy-c-means and scikit-fuzzy."""

import json
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.measure import EXAMPLES, Row, process, seconds
from benchmarks.peers import environment
from dss_caries_fcm.clusters import fuzzy_c_means, memberships

PEER = """
import json, sys, time, numpy as np
from fcmeans import FCM
pixels = np.load(sys.argv[1]).reshape(-1, 1).astype(float)
start = time.process_time()
model = FCM(n_clusters=4, error=0.005, random_state=0)
model.fit(pixels)
model.u.argmax(axis=1)
print(json.dumps([time.process_time() - start, sorted(model.centers.ravel().tolist())]))
"""


def labels(grey):
    """Each pixel's cluster, which the peers give too."""
    return memberships(np.arange(256.0), fuzzy_c_means(grey)).argmax(axis=0).astype(np.uint8).take(grey)


def fuzzy_c_means_package(grey):
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder) / "film.npy", grey)
        return json.loads(process([environment("fuzzy-c-means"), "-c", PEER, path]).out)


def scikit_fuzzy(grey):
    from skfuzzy.cluster import cmeans

    start = time.process_time()
    centres, shares, *_ = cmeans(grey.reshape(1, -1).astype(float), 4, 2, error=0.005, maxiter=150, seed=0)
    shares.argmax(axis=0)
    return time.process_time() - start, np.sort(centres.ravel())


def run() -> list[Row]:
    grey = np.asarray(Image.open(EXAMPLES / "periapical.png").resize((1000, 750)))
    ours, rows = seconds(lambda: labels(grey), number=10), []
    for name, peer in (("fuzzy-c-means", fuzzy_c_means_package), ("scikit-fuzzy", scikit_fuzzy)):
        theirs, centres = peer(grey)
        assert np.allclose(centres, fuzzy_c_means(grey), atol=0.05), (name, centres)
        rows.append(Row("Fuzzy c-means, 4 clusters, 1000 x 750", ours, name, theirs, target=500))
    return rows
