"""Trains a two-layer graph network to find the communities of a random graph, from a few labelled nodes."""

import torch

import libsparse

NODES, COMMUNITIES, NEIGHBOURS, FEATURES, LABELLED = 400, 4, 8, 16, 80

torch.manual_seed(0)
device = "cpu" if libsparse.target == "host" else "cuda"

# A node's neighbours are in its own community, and its features hint at which that is.
community = torch.arange(NODES) % COMMUNITIES
sources = torch.arange(NODES).repeat_interleave(NEIGHBOURS)
targets = community[sources] + COMMUNITIES * torch.randint(NODES // COMMUNITIES, sources.shape)
weights = torch.full(sources.shape, 1 / NEIGHBOURS)
features = (torch.eye(FEATURES)[community] + torch.randn(NODES, FEATURES)).to(device)
community = community.to(device)

# Wrap the graph once. Its plans, the backward pass's too, then serve every step.
graph = libsparse.Matrix.coo(sources.to(device), targets.to(device), weights.to(device), (NODES, NODES), constant=True)

layers = torch.nn.ModuleList([torch.nn.Linear(FEATURES, 16), torch.nn.Linear(16, COMMUNITIES)]).to(device)
optimizer = torch.optim.Adam(layers.parameters(), lr=0.05)


def scores() -> torch.Tensor:
    return graph @ layers[1](torch.relu(graph @ layers[0](features)))


for _ in range(30):
    optimizer.zero_grad()
    torch.nn.functional.cross_entropy(scores()[:LABELLED], community[:LABELLED]).backward()
    optimizer.step()

is_right = scores().argmax(1) == community
print(f"{is_right[LABELLED:].float().mean():.0%} of the unlabelled nodes are right")
