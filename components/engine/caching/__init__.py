"""What is kept between frames, and how heavy work takes turns."""
