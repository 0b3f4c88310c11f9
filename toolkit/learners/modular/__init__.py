"""Small networks with one job each, learned from reward.

After Baker, "Designing Modular Neural Networks for Use in a Virtual Ecosystem Game", 2008.
"""
