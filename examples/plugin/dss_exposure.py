"""A toy plugin: how much of a film is so dark that it may be overexposed?"""

import dss


@dss.hookimpl
def dss_describe() -> dss.PluginInfo:
    return dss.PluginInfo("Dark films", version="1.0", modalities=("periapical", "bitewing"), kinds=("dark_film",))


@dss.hookimpl
def dss_analyze(scan: dss.Scan) -> dss.Reading:
    if not scan.pixels.any():
        raise dss.Abstain("the image is blank")
    height, width = scan.pixels.shape
    share = float((scan.pixels < 0.25).mean())
    return dss.Reading([dss.Finding("dark_film", share, (0, 0, width, height), note=f"{share:.0%} is dark")])
