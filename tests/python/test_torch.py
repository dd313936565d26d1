"""test_torch.py cpu|gpu: the package on PyTorch's tensors, and radixlab.torch against torch.sort."""

import unittest

import support
from support import SHAPES, make_keys, np, pick, radixlab

DEVICE = {"cpu": "cpu", "gpu": "cuda"}[support.device_argument()]
torch = support.require("torch")
if DEVICE == "cuda" and not torch.cuda.is_available():
    support.skip("this PyTorch has no GPU")
ours = radixlab.torch
on_gpu = unittest.skipUnless(DEVICE == "cuda", "needs a GPU")


def theirs(t, dim=-1, descending=False):
    return torch.sort(t, dim=dim, descending=descending, stable=True)


def ties(*shape, **options):
    """Few values, so that a gradient is right only if the sort is stable."""
    numbers = np.random.default_rng(shape).integers(0, 9, shape)
    return torch.tensor(numbers, dtype=torch.float32, device=DEVICE, **options)


def weighted(sort):
    return lambda t: (sort(t * 2, 0, True).values.square().cumsum(0)).sum()


def raw(t):
    t = t.detach().cpu()
    return (t.view(torch.int16) if t.dtype == torch.bfloat16 else t).numpy().tobytes()


class TensorTest(unittest.TestCase):
    def assert_equal(self, results, expected):
        for result, wanted in zip(results, expected, strict=True):
            self.assertEqual((result.dtype, result.shape), (wanted.dtype, wanted.shape))
            self.assertTrue(raw(result) == raw(wanted), f"\n{result}\n{wanted}")


class OnTorch(support.Properties):
    def send(self, array):
        return torch.from_numpy(array.copy()).to(DEVICE)

    def fetch(self, array):
        self.assertEqual(array.device.type, DEVICE)
        return array.cpu().numpy()

    def test_gradients_reach_keys_and_values(self):
        keys, values, weights = ties(4, 30, requires_grad=True), ties(4, 30, requires_grad=True), ties(30)
        order = theirs(keys).indices
        results = (radixlab.sort(keys), *radixlab.sort_pairs(keys, values))
        for result, source in zip(results, (keys, keys, values), strict=True):
            gradients = [
                torch.autograd.grad((t * weights).sum(), source)[0] for t in (result, source.gather(1, order))
            ]
            self.assertTrue(torch.equal(*gradients))

    def test_autograd_notices_a_write_to_out(self):
        weights, saved = ties(9, requires_grad=True), ties(9)
        loss = (weights * saved).sum()
        radixlab.sort(ties(9), out=saved)
        with self.assertRaisesRegex(RuntimeError, "modified by an inplace operation"):
            loss.backward()
        with self.assertRaisesRegex(RuntimeError, "leaf Variable"):
            radixlab.sort(saved, out=weights)

    def test_what_it_cannot_take_is_named(self):
        for message, call in [
            ("meta", lambda: radixlab.sort(torch.empty(3, device="meta"))),
            ("sparse", lambda: radixlab.sort(ties(3).to_sparse())),
            ("use radixlab.torch", lambda: torch.vmap(radixlab.sort)(ties(3, 4))),
            ("must be a PyTorch array", lambda: radixlab.sort_pairs(ties(3), np.ones(3))),
        ]:
            with self.subTest(message), self.assertRaisesRegex(TypeError, message):
                call()

    @on_gpu
    def test_devices_must_agree(self):
        with self.assertRaisesRegex(ValueError, "values is on cpu"):
            radixlab.sort_pairs(ties(3), torch.ones(3))


class DropIn(TensorTest):
    def test_returns_what_torch_sort_does(self):
        dtypes = ["bool", "uint8", "int8", "int16", "int32", "int64", *support.FLOATS, "bfloat16"]
        for trial in range(400):
            draw = np.random.default_rng([8, trial])
            dtype, shape = dtypes[trial % len(dtypes)], pick(draw, [(), *SHAPES])
            t = torch.from_numpy(np.array(make_keys(draw, dtype.replace("bf", "f"), shape))).to(DEVICE)
            t = t.view(getattr(torch, dtype))
            if shape:
                t = pick(draw, [t, t.transpose(0, -1), t[..., ::2], t.expand(2, *shape), t[..., 1:]])
            dim, descending = int(draw.integers(-(t.ndim or 1), t.ndim or 1)), bool(draw.integers(2))
            with self.subTest(dtype=dtype, shape=t.shape, strides=t.stride(), dim=dim, descending=descending):
                result, expected = ours.sort(t, dim, descending), theirs(t, dim, descending)
                self.assertIs(type(result), type(expected))
                self.assert_equal(result, expected)
                self.assert_equal([ours.argsort(t, dim, descending)], [expected.indices])
                if t.numel():
                    self.assertEqual([a.stride() for a in result], [a.stride() for a in expected])

    def test_other_kinds_of_tensor_and_mode(self):
        t = ties(3, 20)
        negated = torch.complex(t, t).conj().imag
        for odd in torch.nn.Parameter(t), negated, negated[:1, :1]:
            self.assert_equal(ours.sort(odd), theirs(odd))
        for mode in torch.inference_mode(), torch.device(DEVICE), torch.autocast(DEVICE):
            with mode:
                self.assert_equal(ours.sort(t + 1), theirs(t + 1))
        meta = ours.sort(t.to("meta"), 0)
        self.assertEqual([(a.shape, a.is_meta) for a in meta], [(t.shape, True)] * 2)

    def test_errors(self):
        for sort in ours.sort, ours.argsort:
            with self.assertRaisesRegex(IndexError, r"range of \[-2, 1\], but got 2"):
                sort(ties(2, 2), 2)
            with self.assertRaisesRegex(TypeError, "complex64"):
                sort(ties(2).cfloat())
            with self.assertRaisesRegex(TypeError, "takes a tensor"):
                sort([1])
            with self.assertRaisesRegex(NotImplementedError, "Sparse"):
                sort(ties(2).to_sparse())

    @on_gpu
    def test_a_graph_replays_on_new_keys(self):
        """A capture fails on a wait or a cudaMalloc, and holds only what was put on its stream."""
        for shape in (1000,), (1 << 21,), (64, 3000), (4, 100_000):
            t, graph = torch.zeros(shape, device=DEVICE), torch.cuda.CUDAGraph()
            offsets = torch.tensor([0, t.numel()], device=DEVICE)
            with torch.cuda.graph(graph):
                result, flat = ours.sort(t), radixlab.sort(t, None, offsets=offsets)
            for seed in 1, 2:
                t.normal_(generator=torch.Generator(DEVICE).manual_seed(seed))
                graph.replay()
                self.assert_equal((*result, flat), (*theirs(t), theirs(t.flatten()).values))

    @on_gpu
    def test_short_rows_allocate_only_their_results(self):
        for t in ties(1000), ties(64, 256):
            before = torch.cuda.memory_stats()["allocation.all.allocated"]
            ours.sort(t)
            self.assertEqual(torch.cuda.memory_stats()["allocation.all.allocated"] - before, 2)

    @on_gpu
    def test_a_device_that_is_not_current(self):
        t = ties(5000).to(f"cuda:{torch.cuda.device_count() - 1}")
        self.assert_equal(ours.sort(t), theirs(t))
        self.assertEqual(torch.cuda.current_device(), 0)


class Operator(TensorTest):
    def test_gradients_of_both_orders(self):
        def both(sort):
            t = ties(30, 4, requires_grad=True)
            (first,) = torch.autograd.grad(weighted(sort)(t), t, create_graph=True)
            return first, *torch.autograd.grad(first.square().sum(), t)

        def operator(*arguments):
            return torch.return_types.sort(torch.ops.radixlab.sort(*arguments))

        for sort in ours.sort, operator:
            self.assert_equal(both(sort), both(theirs))
        t = torch.randperm(12, device=DEVICE, generator=torch.Generator(DEVICE).manual_seed(1))
        t = t.double().reshape(3, 4).requires_grad_()
        self.assertTrue(torch.autograd.gradcheck(lambda x: ours.sort(x, 0).values, t, check_forward_ad=True))

    def test_torch_func(self):
        t = ties(5, 6, 7)
        for name, transform in {
            "grad": lambda sort: [torch.func.grad(weighted(sort))(t)],
            "jvp": lambda sort: torch.func.jvp(lambda x: sort(x, 1).values, (t,), (t.flip(0),)),
            "vmap": lambda sort: torch.vmap(lambda x: tuple(sort(x, 0)), in_dims=1)(t),
            "vmap of scalars": lambda sort: torch.vmap(lambda x: tuple(sort(x)))(t[0, 0]),
            "vmap of grad": lambda sort: [torch.vmap(torch.func.grad(weighted(sort)))(t)],
        }.items():
            with self.subTest(name):
                self.assert_equal(transform(ours.sort), transform(theirs))
        self.assert_equal(torch.vmap(torch.ops.radixlab.sort, in_dims=2)(t), theirs(t.movedim(2, 0)))

    def test_tracers_record_the_operator(self):
        from torch.fx.experimental.proxy_tensor import make_fx

        def function(t):
            return ours.sort(t).values, ours.argsort(t, 0)

        t, other = ties(4, 9), ties(9, 4).T.contiguous()
        traces = [make_fx(function, tracing_mode=mode)(t) for mode in ("real", "symbolic")]
        for trace in *traces, torch.jit.trace(function, t):
            self.assert_equal(trace(other), function(other))


class Opcheck(unittest.TestCase):
    def test_opcheck(self):
        for arguments in [
            (ties(50, requires_grad=True),),
            (ties(6, 5).T.requires_grad_(), 0, True),
            (ties(4, 8).long()[:, ::2], 0),
            (ties(requires_grad=True),),
            (ties(0, 3),),
        ]:
            for operator in torch.ops.radixlab.sort.default, torch.ops.radixlab.argsort.default:
                with self.subTest(operator=operator, arguments=arguments):
                    self.assertEqual(set(torch.library.opcheck(operator, arguments).values()), {"SUCCESS"})


class Compiled(TensorTest):
    def test_one_graph_with_gradients_and_any_size(self):
        def function(sort, t):
            result = sort(t * 2, 0, True)
            return result.values + 1, result.indices

        compiled = torch.compile(lambda t: function(ours.sort, t), fullgraph=True, dynamic=True)
        for shape in (30, 4), (500, 7):
            t, weights = ties(*shape, requires_grad=True), ties(*shape).flip(0) + 1
            results = [compiled(t), function(theirs, t)]
            self.assert_equal(*results)
            self.assert_equal(*(torch.autograd.grad(result[0], t, weights) for result in results))

    def test_argsort_and_reduced_overhead(self):
        mode = "reduce-overhead" if DEVICE == "cuda" else None
        compiled = torch.compile(ours.argsort, fullgraph=True, mode=mode)
        for shift in range(4):
            t = ties(3, 2000).roll(shift)
            self.assert_equal([compiled(t)], [theirs(t).indices])

    def test_the_plain_functions_break_the_graph_and_stay_right(self):
        compiled = torch.compile(lambda t: radixlab.sort(t * 2) + 1, backend="eager")
        for t in ties(40), ties(40).flip(0):
            self.assert_equal([compiled(t)], [theirs(t * 2).values + 1])


if __name__ == "__main__":
    unittest.main()
