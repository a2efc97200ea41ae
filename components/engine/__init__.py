"""From a link to a frame. It needs only numpy and pure Python, and knows nothing of its host."""
