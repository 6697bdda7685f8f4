"""The subtrees of a page: the patent's node list."""

from webtext_scrapy.core.layout.blocks import Blocks
from webtext_scrapy.core.utils.arrays import (
    FloatArray,
    IntArray,
    compute_prefix_sums,
    find_nearest_ancestors,
    get_range_sums,
    sum_over_ranges,
    to_int_array,
)


class Subtrees:
    """The distinct ranges of two or more blocks that nodes cover. Subtree 0 is the document."""

    def __init__(self, blocks: Blocks) -> None:
        parents = to_int_array(blocks.nodes.parents)
        block_counts = blocks.node_ends - blocks.node_starts
        is_root = (block_counts > 1) & (block_counts < block_counts[parents])
        is_root[0] = True

        self.root_nodes: IntArray = is_root.nonzero()[0]
        self.count = len(self.root_nodes)
        self.starts: IntArray = blocks.node_starts[self.root_nodes]
        self.ends: IntArray = blocks.node_ends[self.root_nodes]
        # The smallest subtree that contains each node, each block and each subtree.
        self.by_node: IntArray = (is_root.cumsum() - 1)[find_nearest_ancestors(parents, is_root)]
        self.by_block: IntArray = self.by_node[blocks.first_text_parents]
        self.parents: IntArray = self.by_node[parents[self.root_nodes]]
        # How many subtrees contain each block, and how many contain the previous block too.
        self.block_depths = sum_over_ranges(self.starts, self.ends, None, blocks.count)
        self.common_depths = sum_over_ranges(self.starts + 1, self.ends, None, blocks.count)

    def sum_blocks(self, block_values: FloatArray) -> FloatArray:
        """Sum `block_values` over each subtree."""
        return get_range_sums(compute_prefix_sums(block_values), self.starts, self.ends)
