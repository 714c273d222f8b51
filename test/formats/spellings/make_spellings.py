"""Writes spellings.json: dense chains as exporters spell them, with ONNX Runtime's outputs.

Needs torch, onnx, onnxscript and onnxruntime. Run Prettier on the result.
"""

import base64
import io
import json
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from torch import nn
from torch.nn import functional as F

tanh = torch.tanh

# The shape of one sample, and the forward pass. a is 6 -> 4, and b is 4 -> 2.
SPELLINGS = {
    "view": ((2, 3), lambda m, x: m.b(tanh(m.a(x.view(x.size(0), -1))))),
    "permuted inputs": ((2, 3), lambda m, x: m.b(tanh(m.a((x * torch.tensor([1.0, 2.0, 3.0])).transpose(1, 2).flatten(1))))),
    "permuted units": ((6,), lambda m, x: m.b(tanh(m.a(x)).view(x.shape[0], 2, 2).permute(0, 2, 1).reshape(-1, 4))),
    "permuted outputs": ((6,), lambda m, x: (m.a(x).view(-1, 2, 2).transpose(1, 2) * torch.tensor([2.0, 3.0])).exp()),
    "from the left": ((6,), lambda m, x: (m.b.weight @ tanh(m.a.weight @ x.T + m.a.bias[:, None])).T),
    "columns": ((6,), lambda m, x: (m.b.weight @ tanh(m.a.weight @ x.unsqueeze(-1))).squeeze(-1)),
    "vector": ((6,), lambda m, x: -(tanh(m.a(x)) @ m.v)),
    "scaled squeeze": ((6,), lambda m, x: m.one(F.dropout(tanh(m.a(x)), 0.5, False)).squeeze(-1) * 3 + 1),
    "squeeze after view": ((6,), lambda m, x: m.one(tanh(m.a(x.view(x.size(0), 1, -1)))).squeeze(-1).squeeze(1)),
    "convolutions": ((1, 2, 3), lambda m, x: m.point(tanh(m.whole(x))).flatten(1)),
    "unflatten": ((6,), lambda m, x: m.b(tanh(m.a(x))).unflatten(1, (2, 1))),
    "sequence": ((2, 6), lambda m, x: m.b(tanh(m.a(x.reshape(x.size(0) * x.size(1), 6)))).view(x.size(0), 2, -1)),
}


class Model(nn.Module):
    def __init__(self, spelling):
        super().__init__()
        self.a, self.b, self.one = nn.Linear(6, 4), nn.Linear(4, 2), nn.Linear(4, 1)
        self.whole, self.point = nn.Conv2d(1, 4, (2, 3)), nn.Conv2d(4, 2, 1)
        self.v = nn.Parameter(torch.randn(4))
        self.spelling = spelling

    def forward(self, x):
        return self.spelling(self, x)


def export(model, x, dynamo, dynamic):
    if dynamo:
        shapes = ({0: torch.export.Dim("batch")},) if dynamic else None
        proto = torch.onnx.export(model, (x,), dynamo=True, dynamic_shapes=shapes, verbose=False).model_proto
    else:
        file, axes = io.BytesIO(), {"x": {0: "batch"}} if dynamic else None
        torch.onnx.export(model, (x,), file, dynamo=False, input_names=["x"], dynamic_axes=axes)
        proto = onnx.load_from_string(file.getvalue())
    # The exporter's notes hold stack traces.
    graph = proto.graph
    graph.ClearField("value_info")
    for part in [proto, graph, *graph.node, *graph.input, *graph.output, *graph.initializer]:
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    return proto.SerializeToString()


cases = []
for name, (shape, spelling) in SPELLINGS.items():
    for dynamo, batch in [(False, 1), (False, 4), (False, "any"), (True, 4), (True, "any")]:
        torch.manual_seed(0)
        x = torch.randn(3 if batch == "any" else batch, *shape)
        model = export(Model(spelling).eval(), x, dynamo, batch == "any")
        (y,) = onnxruntime.InferenceSession(model).run(None, {"x": x.numpy()})
        rows = x.numpy().reshape(-1, 6)
        cases.append(
            {
                "name": f"{name}, {'dynamo' if dynamo else 'TorchScript'}, batch {batch}",
                "model": base64.b64encode(model).decode(),
                "inputs": rows.tolist(),
                "outputs": np.reshape(y, (len(rows), -1)).tolist(),
            }
        )
Path(__file__).with_name("spellings.json").write_text("[\n" + ",\n".join(map(json.dumps, cases)) + "\n]\n")
