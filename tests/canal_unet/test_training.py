import json
import shutil
import subprocess
from pathlib import Path

import nibabel
import numpy as np
import pytest

from dss import InputError
from dss_canal_unet import dss_evaluator, dss_trainer
from dss_training.cbct.canal_cases import folder_cases
from dss_training.phantom import make_tooth, render_cbct


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    """One molar whose mask covers the roots alone."""
    folder = tmp_path_factory.mktemp("clinic")
    volume = render_cbct(
        make_tooth(5, "upper_molar", fused=False, vertucci="IV", mb2_width=0.3), voxel=0.2, setting="air"
    )
    labels = np.where(volume.canals == 2, 2, volume.canals > 0).astype(np.uint8)
    labels[int(volume.locate((0, 0, -3))[2]) :] = 0
    for name, values in (("images", volume.pixels), ("masks", labels)):
        (folder / name).mkdir()
        nibabel.save(nibabel.Nifti1Image(values.T, np.diag([0.2, 0.2, 0.2, 1])), folder / name / "a.nii")
    return folder


def test_evaluate_reports_dice_and_mb2(clinic, capsys):
    dss_evaluator()(clinic)
    report = capsys.readouterr().out
    assert "1 teeth, 1 with an MB2 answer" in report
    assert float(report.split("Dice: mean ")[1][:5]) > 0.75
    assert "sensitivity  1.000" in report


@pytest.mark.parametrize("command", [dss_trainer, dss_evaluator])
def test_a_folder_without_images_is_refused(command, tmp_path):
    with pytest.raises(InputError, match=r"images/NAME\.nii\.gz"):
        command()(tmp_path)


def test_the_networks_learn_from_a_clinics_tooth(clinic):
    torch = pytest.importorskip("torch")
    from dss_training.cbct import canal_recipe, root_networks, sections, unet2d

    torch.set_num_threads(1)
    torch.manual_seed(0)
    layers, stack = canal_recipe.clinic_example(next(folder_cases(clinic)))
    for network, loss in (
        (sections.network(), lambda net, rng: sections.patch_loss(net, canal_recipe.clinic_batch(rng, [layers]))),
        (unet2d.build("mb2"), lambda net, rng: root_networks.batch_loss(net, [stack], rng)),
    ):
        before = loss(network, np.random.default_rng(0))
        before.backward()
        torch.optim.SGD(network.parameters(), 0.01).step()
        assert loss(network, np.random.default_rng(0)) < before


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_models_in_the_forms_that_the_first_release_wrote_are_used(clinic, cli, tmp_path, monkeypatch):
    arguments = ("analyze", clinic / "images/a.nii", "--format", "json", "--mask")
    cli(*arguments, tmp_path / "shipped.nii")
    for plugin, path in (
        ("canal-unet", "dss_canal_unet/weights/unet.tflite"),
        ("canal-unet", "dss_canal_unet/weights/mb2.tflite"),
        ("fracture-pnn", "dss_fracture_pnn/cbct.npz"),
    ):
        shown = subprocess.run(
            ["git", "show", f"bd3d647:plugins/{path}"], capture_output=True, cwd=Path(__file__).parent
        )
        if shown.returncode:
            pytest.skip("needs the project's git history")
        (tmp_path / "models" / plugin).mkdir(parents=True, exist_ok=True)
        (tmp_path / "models" / plugin / Path(path).name).write_bytes(shown.stdout)
    monkeypatch.setenv("DSS_MODELS", str(tmp_path / "models"))
    found = {each["kind"]: each for each in json.loads(cli(*arguments, tmp_path / "own.nii").out)["findings"]}
    assert found["mb2_canal"]["probability"] > 0.5 > found["root_fracture"]["probability"]
    assert found["root_fracture"]["recipe"] == "lines"
    shipped, own = (nibabel.load(tmp_path / name).get_fdata() > 0 for name in ("shipped.nii", "own.nii"))
    assert 0.7 < (shipped & own).sum() / (shipped | own).sum() < 1
