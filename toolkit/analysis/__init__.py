"""What a brain does and why: its accuracy, explanations, cautions and differences."""
