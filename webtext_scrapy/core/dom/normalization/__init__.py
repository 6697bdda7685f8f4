"""Rewrite markup into the plain HTML that is equivalent to a browser's rendering of it.

`normalize_tree` applies the rewrites that a tag triggers. Those that a class or a style triggers
are in `styled`, and run on the node index.
"""

from webtext_scrapy.core.dom.element_groups import ElementGroups, group_elements
from webtext_scrapy.core.dom.normalization.code_blocks import (
    normalize_code_elements,
    normalize_pre_elements,
)
from webtext_scrapy.core.dom.normalization.deferred import (
    attach_shadow_roots,
    expand_srcdoc,
    insert_streamed_segments,
)
from webtext_scrapy.core.dom.normalization.formulas import (
    convert_math_elements,
    convert_tex_scripts,
)
from webtext_scrapy.core.dom.normalization.headings import remove_heading_controls
from webtext_scrapy.core.dom.parser import Element


def normalize_tree(root: Element) -> ElementGroups:
    """Edit the tree `root` in place. Return its element groups, for the steps that follow."""
    groups = group_elements(root)
    if expand_srcdoc(groups.iframes):
        groups = group_elements(root)
    if groups.templates:
        insert_streamed_segments(root, groups.templates)
        attach_shadow_roots(groups.templates)
    convert_tex_scripts(groups.scripts)
    if groups.math:
        convert_math_elements(groups.math)
    if groups.pre:
        normalize_pre_elements(groups.pre)
    if groups.code:
        normalize_code_elements(groups.code)
    remove_heading_controls(groups.headings)
    return groups
