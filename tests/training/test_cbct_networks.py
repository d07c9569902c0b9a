import numpy as np
import pytest

from dss_training.cbct.scenes import store
from dss_training.phantom import make_tooth, render_jaw

torch = pytest.importorskip("torch")

from dss_training.cbct import finder, root_networks, sections, unet2d, unet3d  # noqa: E402


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    torch.set_num_threads(1)
    jaw = render_jaw(3, voxel=0.3, field=(30, 22, 22), centre="16", tooth=make_tooth(1, "upper_molar"))
    return store(jaw, tmp_path_factory.mktemp("scenes") / "jaw.npy")


@pytest.mark.parametrize("name", ["finder", "sections", "layout", "mb2"])
def test_every_network_learns_from_a_simulated_jaw(scene, name):
    torch.manual_seed(0)
    own = [each for each in root_networks.simulated_examples(scene, np.random.default_rng(0)) if each.network == name]
    network, batch_loss = {
        "finder": (finder.network, lambda net, rng: finder.batch_loss(net, [finder.CoarseScene.of(scene)], rng)),
        "sections": (sections.network, lambda net, rng: sections.patch_loss(net, [sections.example(rng, scene)])),
    }.get(name, (lambda: unet2d.build(name), lambda net, rng: root_networks.batch_loss(net, own, rng)))
    model = network()
    before = batch_loss(model, np.random.default_rng(0))
    before.backward()
    unet3d.Muon([{"params": list(model.parameters())}], 1e-3).step()
    assert batch_loss(model, np.random.default_rng(0)) < before


def test_the_shipped_form_of_a_network_gives_the_same_answers():
    torch.manual_seed(0)
    network, x = unet3d.UNet3d(3, 5, (8, 8, 16), (1, 1, 1)), torch.randn(1, 3, 8, 12, 16)
    network(x)
    expected = network.eval()(x)[0].permute(1, 2, 3, 0)
    assert torch.allclose(unet3d.Shipped(network)(x[0].permute(1, 2, 3, 0)), expected, atol=1e-5)
