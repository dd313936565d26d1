"""radixlab.torch on DTensors, in two processes on the CPU."""

import tempfile
import unittest

import support
from support import radixlab

torch = support.require("torch")
tensor = support.require("torch.distributed.tensor")
support.require("torch.distributed.tensor.debug")
PROCESSES = 2


def check(rank, folder):
    torch.distributed.init_process_group("gloo", f"file://{folder}/store", rank=rank, world_size=PROCESSES)
    ours, mesh = radixlab.torch, tensor.init_device_mesh("cpu", (PROCESSES,))
    whole = torch.randperm(5 * 6 * 7, generator=torch.Generator().manual_seed(1)).reshape(5, 6, 7).float()
    for call in [
        lambda module, t, dim: module.sort(t, dim, True),
        lambda module, t, dim: [module.argsort(t, dim)],
        lambda module, t, dim: module.topk(t, 3, dim),
        lambda module, t, dim: module.kthvalue(t, 2, dim, True),
        lambda module, t, dim: module.median(t, dim, True),
    ]:
        for sharded, dim in (0, -1), (0, 1), (2, 1), (1, 1):
            plain = whole.clone().requires_grad_()
            t = tensor.distribute_tensor(whole, mesh, [tensor.Shard(sharded)]).requires_grad_()
            with tensor.debug.CommDebugMode() as traffic:
                results = call(ours, t, dim)
            expected = call(torch, plain, dim)
            for result, wanted in zip(results, expected, strict=True):
                assert torch.equal(result.full_tensor(), wanted)
                assert sharded == dim or result.placements == t.placements
            assert (traffic.get_total_counts() > 0) == (sharded == dim)
            if expected[0].requires_grad:
                results[0].square().sum().backward()
                expected[0].square().sum().backward()
                assert torch.equal(t.grad.full_tensor(), plain.grad)
    for sharded, dim, moved in (0, 1, 0), (2, 1, 1):
        for result, wanted in zip(
            ours.median(tensor.distribute_tensor(whole, mesh, [tensor.Shard(sharded)]), dim),
            whole.median(dim),
            strict=True,
        ):
            assert torch.equal(result.full_tensor(), wanted) and result.placements == (tensor.Shard(moved),)
    torch.distributed.destroy_process_group()


class Shards(unittest.TestCase):
    def test_shards_of_another_dimension_stay_and_results_and_gradients_are_right(self):
        with tempfile.TemporaryDirectory() as folder:
            torch.multiprocessing.spawn(check, (folder,), PROCESSES)


if __name__ == "__main__":
    unittest.main()
