"""test_torch.py cpu|gpu: the package on PyTorch's tensors, and radixlab.torch against PyTorch."""

import unittest

import selection
import support
from support import SHAPES, make_keys, np, pick, radixlab
from torch_support import DEVICE, TensorTest, on_gpu, ours, theirs, ties, torch


class Tensors:
    on_cpu = DEVICE == "cpu"

    def send(self, array):
        return torch.from_numpy(array.copy()).to(DEVICE)

    def fetch(self, array):
        self.assertEqual(array.device.type, DEVICE)
        return array.cpu().numpy()

    def repeated(self, array, count):
        return array.expand(count)


class SelectionOnTorch(Tensors, selection.Selection):
    def test_gradients_reach_the_selected_keys(self):
        keys = torch.tensor([[4.0, 1, 4, 9], [2, 7, 5, 3]], device=DEVICE, requires_grad=True)
        for expected, result in [
            ([[1, 0, 0, 1], [0, 1, 1, 0]], radixlab.topk(keys, 2)[0]),
            ([[1, 0, 0, 0], [0, 1, 1, 0]], radixlab.topk(keys, 2, lengths=[1, 3])[0]),
            ([[0, 1, 0, 1], [0, 1, 0, 0]], radixlab.topk(keys, 2, None, offsets=[1, 2, 2, 7])[0]),
            ([[0.5, 0, 0.5, 0], [0, 0, 0.5, 0.5]], radixlab.median(keys, 1)),
            ([[0.75, 0.25, 0, 0], [0.25, 0, 0, 0.75]], radixlab.quantile(keys, 0.25, 1)),
            ([[3, 1, 0, 0], [1, 0, 0, 3]], radixlab.quantile(keys, [0.25] * 4, 1)),
        ]:
            self.assertEqual(torch.autograd.grad(result.sum(), keys)[0].tolist(), expected)
        with self.assertRaisesRegex(TypeError, "no gradient for q"):
            radixlab.quantile(keys, keys[0, 1])

    def test_bfloat16(self):
        keys = torch.tensor([4, 1, 2, 9], dtype=torch.bfloat16, device=DEVICE)
        for result in radixlab.median(keys), radixlab.quantile(keys, 0.5), radixlab.topk(keys, 2)[0][1] - 1:
            self.assertEqual((result.dtype, result.item()), (torch.bfloat16, 3))
        self.assertEqual(radixlab.quantile(keys, keys[1:2] / 2).tolist(), [3])


class OnTorch(Tensors, support.Sorting):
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

    def test_an_out_that_autograd_protects_is_refused_before_any_write(self):
        with torch.inference_mode():
            inferred = ties(9)
        for message, protected in ("leaf Variable", ties(9, requires_grad=True)), ("inference", inferred):
            keys = ties(9)
            with self.assertRaisesRegex(RuntimeError, message):
                radixlab.sort_pairs(keys, ties(9), out=(keys, protected))
            self.assertEqual([keys.tolist(), protected.tolist()], [ties(9).tolist()] * 2)

    def test_a_subclass_is_kept_or_refused(self):
        class Labelled(torch.Tensor):
            pass

        class Metres(torch.Tensor):
            @classmethod
            def __torch_function__(cls, *arguments, **options):
                return super().__torch_function__(*arguments, **options)

        self.assertIs(type(radixlab.sort(ties(5).as_subclass(Labelled))), Labelled)
        with self.assertRaisesRegex(TypeError, "Metres adds"):
            radixlab.sort(ties(5).as_subclass(Metres))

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
    def cases(self, seed, trials, dtypes):
        dtypes = [*dtypes, "uint8", "int8", "int16", "int32", "int64", *support.FLOATS, "bfloat16"]
        for trial in range(trials):
            draw = np.random.default_rng([seed, trial])
            dtype, shape = dtypes[trial % len(dtypes)], pick(draw, [(), *SHAPES])
            t = torch.from_numpy(np.array(make_keys(draw, dtype.replace("bf", "f"), shape))).to(DEVICE)
            t = t.view(getattr(torch, dtype))
            if shape:
                t = pick(draw, [t, t.transpose(0, -1), t[..., ::2], t.expand(2, *shape), t[..., 1:]])
            yield draw, t, int(draw.integers(-(t.ndim or 1), t.ndim or 1)), bool(draw.integers(2))

    def test_returns_what_torch_sort_does(self):
        """On the CPU, that is: on the GPU some versions put NaNs with the sign bit set first."""
        for _, t, dim, descending in self.cases(8, 400, ["bool"]):
            with self.subTest(
                dtype=t.dtype, shape=t.shape, strides=t.stride(), dim=dim, descending=descending
            ):
                result, expected = ours.sort(t, dim, descending), theirs(t.cpu(), dim, descending)
                self.assertIs(type(result), type(expected))
                self.assert_equal(result, expected)
                self.assert_equal([ours.argsort(t, dim, descending)], [expected.indices])
                if t.numel():
                    self.assertEqual([a.stride() for a in result], [a.stride() for a in theirs(t, dim)])

    def test_nans_of_either_sign_are_the_greatest(self):
        t = torch.from_numpy(np.array([1, -np.nan, 2], "float32")).to(DEVICE)
        self.assertEqual(ours.sort(t).indices.tolist(), [0, 2, 1])
        self.assertEqual(ours.argsort(t, descending=True).tolist(), [1, 2, 0])
        self.assertEqual(ours.topk(t, 2).indices.tolist(), [1, 2])

    def assert_same_values(self, result, expected):
        """PyTorch does not say which of the keys that tie it takes."""
        self.assertIs(type(result), type(expected))
        torch.testing.assert_close(result[0].cpu(), expected[0], rtol=0, atol=0, equal_nan=True)
        self.assertEqual([(a.shape, a.is_contiguous()) for a in result], [(a.shape, True) for a in expected])

    def test_selections_are_torchs_and_slices_of_the_sort(self):
        for draw, t, dim, largest in self.cases(9, 200, []):
            length = t.shape[dim] if t.ndim else 1
            k, keepdim = int(draw.integers(min(length, 1), length + 1)), bool(draw.integers(2))
            with self.subTest(
                dtype=t.dtype, shape=t.shape, strides=t.stride(), dim=dim, k=k, largest=largest
            ):
                host = t.cpu().contiguous()  # torch.median is wrong along a stride of 0
                top = ours.topk(t, k, dim, largest)
                self.assert_same_values(top, torch.topk(host, k, dim, largest))
                if t.ndim:
                    self.assert_equal(top, [a.narrow(dim, 0, k) for a in theirs(host, dim, largest)])
                if length:
                    kth, median = ours.kthvalue(t, k, dim, keepdim), ours.median(t, dim, keepdim)
                    self.assert_same_values(kth, torch.kthvalue(host, k, dim, keepdim))
                    self.assert_same_values(median, torch.median(host, dim, keepdim))
                    for values, indices in kth, median:
                        indices = indices if keepdim or not t.ndim else indices.unsqueeze(dim)
                        found = host.gather(dim, indices.cpu()).reshape(values.shape)
                        self.assert_same_values([values], [found])
                if t.numel():
                    self.assert_same_values([ours.median(t)], [torch.median(host)])

    def test_every_dimension_of_tensors_that_are_transposed_first(self):
        """More keys than one launch takes where they lie."""
        keys = ties(5, 70, 3100)
        keys[::2, 9::20, 7::500] = torch.nan
        for t in keys, keys.half().permute(2, 0, 1), keys.double()[:, 1:, 1:]:
            for dim in range(3):
                with self.subTest(dtype=t.dtype, dim=dim):
                    expected = theirs(t.cpu(), dim)
                    self.assert_equal(ours.sort(t, dim), expected)
                    self.assert_equal([ours.argsort(t, dim)], expected[1:])
                    self.assert_equal(ours.topk(t, 3, dim, False), [a.narrow(dim, 0, 3) for a in expected])
                    numbers = (~expected.values.isnan()).sum(dim, keepdim=True)
                    rank = numbers.where(numbers < t.shape[dim], (t.shape[dim] - 1) // 2)
                    self.assert_equal(ours.median(t, dim, True), [a.gather(dim, rank) for a in expected])

    def test_torchs_keywords_and_out(self):
        t = torch.randperm(24, generator=torch.Generator().manual_seed(1)).reshape(4, 6).float().to(DEVICE)
        for name, options in [
            ("sort", {"axis": 0, "descending": True, "stable": None}),
            ("argsort", {"dim": 0, "stable": True}),
            ("msort", {}),
            ("topk", {"k": np.int64(2), "axis": 0, "largest": False, "sorted": True}),
            ("kthvalue", {"k": torch.tensor(2), "keepdim": True}),
            ("median", {"axis": 0, "keepdims": True}),
        ]:
            with self.subTest(name):
                function, expected = getattr(ours, name), getattr(torch, name)(input=t, **options)
                is_pair = isinstance(expected, tuple)
                outs = tuple(a.new_empty(0) for a in (expected if is_pair else [expected]))
                for out in None, outs if is_pair else outs[0]:
                    result = function(input=t, out=out, **options)
                    self.assertIs(type(result), type(expected))
                    self.assert_equal(result, expected)
                self.assertIs(result[0] if is_pair else result, outs[0])
        with self.assertWarnsRegex(UserWarning, "resized"):
            self.assert_equal([ours.msort(t, out=t.new_empty(3))], [torch.msort(t)])
        expected = theirs(t)
        self.assert_equal(ours.sort(t, out=(t, t.long().T.contiguous().T)), expected)

    def test_a_refused_out_is_untouched(self):
        t, values = ties(6).long(), ties(6).long()
        for message, keys, out in [
            ("dtype torch.int64", t, (values, t.int())),
            ("share memory", t, (values, values)),
            ("share memory", t, (values, t[:1].expand(6))),
            ("automatic differentiation", ties(6, requires_grad=True), (ties(6), values)),
        ]:
            with self.assertRaisesRegex(RuntimeError, message):
                ours.sort(keys, out=out)
        self.assertEqual(values.tolist(), ties(6).tolist())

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
        for name, arguments in [
            ("topk", (ties(3), 4)),
            ("topk", (ties(3), -1)),
            ("topk", (ties(3), 1, 1)),
            ("kthvalue", (ties(3), 0)),
            ("kthvalue", (ties(3), 4)),
            ("kthvalue", (ties(0), 1)),
            ("median", (ties(2, 0), 1)),
        ]:
            with self.assertRaises((RuntimeError, IndexError)) as expected:
                getattr(torch, name)(arguments[0].cpu(), *arguments[1:])
            with self.assertRaises(type(expected.exception)):
                getattr(ours, name)(*arguments)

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
    def test_a_graph_selects_from_new_keys_and_lengths(self):
        t, graph = torch.zeros(4, 100_000, device=DEVICE), torch.cuda.CUDAGraph()
        lengths = torch.zeros(4, dtype=torch.int32, device=DEVICE)

        def selections():
            ragged = radixlab.topk(t, 50, lengths=lengths)
            return *ours.topk(t, 50), *ours.median(t, 1), *ragged, radixlab.quantile(t, [0.1, 0.9], 1)

        with torch.cuda.graph(graph):
            results = selections()
        for seed in 1, 2:
            t.normal_(generator=torch.Generator(DEVICE).manual_seed(seed))
            lengths.copy_(torch.tensor([0, 7, 100_000, 5000]).roll(seed))
            graph.replay()
            self.assert_equal(results, selections())

    @on_gpu
    def test_a_graph_keeps_its_temporary_memory(self):
        t, graph = ties(1 << 20), torch.cuda.CUDAGraph()
        out = torch.empty_like(t)
        with torch.cuda.graph(graph):
            radixlab.sort(t, out=out)
        bystanders = [torch.zeros(size, device=DEVICE) for size in (1 << 20, 1 << 20, 1 << 21, 1000)]
        graph.replay()
        self.assert_equal([out], [theirs(t).values])
        self.assertFalse(any(bystander.any() for bystander in bystanders))

    @on_gpu
    def test_what_a_graph_cannot_capture_says_what_to_pass(self):
        t = ties(2, 9)
        q = t[0, 0] * 0
        with torch.cuda.graph(torch.cuda.CUDAGraph()):
            ours.sort(t)  # or PyTorch warns of an empty graph
            for message, call in selection.uncapturable(t, q):
                with self.assertRaisesRegex(ValueError, message):
                    call()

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


if __name__ == "__main__":
    unittest.main()
