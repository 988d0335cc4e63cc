"""Train an adapter for the judge. Nothing else in the package uses torch.

examples.py   a premise and a hypothesis with what is known of them, and batches of those
network.py    the stock model in torch, under the adapter
trainer.py    the loss and the loop, which saves as it goes and resumes
"""
