"""Stage 9: render one sequence of segments as text, Markdown or HTML."""
