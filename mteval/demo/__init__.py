"""The demo: model-written texts, judged in part by simulated annotators."""
