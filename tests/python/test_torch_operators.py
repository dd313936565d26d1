"""test_torch_operators.py cpu|gpu: the package under autograd, torch.func, tracers and torch.compile."""

import unittest
import warnings

from support import radixlab
from torch_support import DEVICE, TensorTest, ours, theirs, ties, torch


def weighted(sort):
    return lambda t: (sort(t * 2, 0, True).values.square().cumsum(0)).sum()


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

    def test_gradients_of_selections_are_torchs(self):
        t = (
            torch.randperm(60, generator=torch.Generator().manual_seed(2))
            .reshape(3, 4, 5)
            .double()
            .to(DEVICE)
        )
        for name, select in {
            "topk": lambda module, x: module.topk(x, 2, 0).values,
            "kthvalue": lambda module, x: module.kthvalue(x, 2).values,
            "median": lambda module, x: module.median(x, 1, True).values,
            "median of all": lambda module, x: module.median(x),
        }.items():

            def derivatives(module, select=select):
                def loss(x):
                    return (select(module, x) ** 3).sum()

                x = t.clone().requires_grad_()
                (first,) = torch.autograd.grad(loss(x), x, create_graph=True)
                (second,) = torch.autograd.grad(first.sum(), x)
                tangent = torch.func.jvp(loss, (t,), (t + 1,))[1]
                return first, second, tangent, torch.vmap(torch.func.grad(loss), 2)(t)

            with self.subTest(name), warnings.catch_warnings():
                warnings.simplefilter("ignore")  # that PyTorch has no batching rule for its own
                torch.testing.assert_close(derivatives(ours), derivatives(torch), rtol=0, atol=0)

    def test_the_median_of_all_shares_its_gradient_among_ties(self):
        inf, nan = torch.inf, torch.nan
        for keys in [1.0, 2, 2, 3], [-inf, 5, -inf], [inf, inf, 0], [nan, 1, nan], [-1.0, -1, -3, 4]:
            t = torch.tensor(keys, device=DEVICE, requires_grad=True)
            results = [module.median(t) for module in (ours, torch)]
            torch.testing.assert_close(*results, equal_nan=True)
            torch.testing.assert_close(*(torch.autograd.grad(result, t) for result in results))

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

    def test_a_plain_tensor_has_pytorchs_own_gradient_and_forward_mode(self):
        t = ties(4, 9, requires_grad=True)
        self.assertIs(type(ours.topk(t, 2).values.grad_fn), type(t.topk(2).values.grad_fn))
        with torch.autograd.forward_ad.dual_level():
            values, indices = ours.median(torch.autograd.forward_ad.make_dual(t, t.flip(1)), 1, True)
            self.assert_equal(
                [torch.autograd.forward_ad.unpack_dual(values)[1]], [t.flip(1).gather(1, indices)]
            )

    def test_tracers_record_the_operator(self):
        from torch.fx.experimental.proxy_tensor import make_fx

        def function(t):
            return ours.sort(t).values, ours.argsort(t, 0), *ours.topk(t, 2, 0)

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
        for arguments in (ties(6, 5).T.requires_grad_(), 0, True, 1, 2), (ties(4, 8).long(), -1, False, 0, 0):
            results = torch.library.opcheck(torch.ops.radixlab.select.default, arguments)
            self.assertEqual(set(results.values()), {"SUCCESS"})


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

    def test_selections_in_one_graph(self):
        def function(module, t):
            return (
                module.topk(t, 3)[0].sum() + module.kthvalue(t, 2, 0)[0].sum() + module.median(t, 1)[0].sum()
            )

        compiled = torch.compile(
            lambda t: function(ours, t), fullgraph=True, dynamic=True, backend="aot_eager"
        )
        for shape in (30, 4), (50, 7):
            t = (
                torch.arange(shape[0] * shape[1], device=DEVICE)
                .flip(0)
                .reshape(shape)
                .float()
                .requires_grad_()
            )
            results = [compiled(t), function(torch, t)]
            self.assert_equal(*([result, *torch.autograd.grad(result, t)] for result in results))

    def test_a_graph_calls_only_the_operators_without_python(self):
        from functorch.compile import aot_function

        targets = set()

        def note(graph, _inputs):
            targets.update(str(node.target) for node in graph.graph.nodes if "radixlab" in str(node.target))
            return graph

        aot_function(lambda t: (ours.sort(t)[0], ours.topk(t, 2)[0]), note)(ties(9, requires_grad=True))
        self.assertEqual(targets, {"radixlab._sort.default", "radixlab._select.default"})

    def test_argsort_and_reduced_overhead(self):
        mode = "reduce-overhead" if DEVICE == "cuda" else None
        compiled = torch.compile(ours.argsort, fullgraph=True, mode=mode)
        for shift in range(4):
            t = ties(3, 2000).roll(shift)
            self.assert_equal([compiled(t)], [theirs(t).indices])

    def test_the_plain_functions_make_one_graph_of_any_size(self):
        def function(t, offsets):
            return (
                radixlab.sort(t * 2, 0) + 1,
                *radixlab.sort_pairs(t.detach().int(), t.detach(), bits=(0, 2), descending=True),
                *radixlab.sort_pairs(t, t.half(), None, offsets=offsets),
                radixlab.argsort(t[0], offsets=[1, 3]),
                *radixlab.topk(t, 2, lengths=offsets[:1].expand(len(t))),
            )

        compiled = torch.compile(function, fullgraph=True, dynamic=True)
        for shape in (5, 40), (9, 17):
            t, offsets = ties(*shape, requires_grad=True), torch.tensor([1, 9, 9, 100], device=DEVICE)
            results = [call(t, offsets) for call in (compiled, function)]
            self.assert_equal(*results)
            self.assert_equal(*(torch.autograd.grad(a[0].cumsum(0).sum() + a[3][5], t) for a in results))

    def test_out_breaks_the_graph_and_stays_right(self):
        t, out = ties(40), ties(40)
        torch.compile(lambda t: radixlab.sort(t * 2, out=out), backend="eager")(t)
        self.assert_equal([out], [theirs(t * 2).values])


if __name__ == "__main__":
    unittest.main()
