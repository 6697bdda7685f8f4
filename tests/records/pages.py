"""Build the pages of the record tests."""

URL = "https://www.example.com/news/"
TITLES = [
    "Harbour wall repairs begin in the spring",
    "Council approves a new cycle path to the station",
    "Library extends its opening hours on weekdays",
    "Road closures announced for the summer festival",
    "Tender for the supply of school meals is open",
    "Water main to be replaced along Orchard Street",
    "Results of the survey on parking in the old town",
    "Volunteers plant two hundred trees by the river",
    "Ferry timetable changes from the first of May",
    "Swimming pool reopens after a year of work",
]
CHINESE_TITLES = [
    "关于开展年度安全生产专项检查工作的通知",
    "市交通运输局关于调整部分公交线路的公告",
    "关于公布第三批非物质文化遗产名录的通知",
    "城区供水管网改造工程施工招标结果公示",
    "关于做好汛期地质灾害防治工作的实施意见",
    "事业单位公开招聘工作人员面试安排公告",
    "关于征求停车场管理办法草案意见的通告",
    "老旧小区加装电梯补贴申请办理指南发布",
    "关于组织申报科技型中小企业项目的通知",
    "秋季学期义务教育阶段学校招生工作方案",
]
AUTHORS = ["marten", "Old_Oak", "heron42", "marten", "Wren", "Old_Oak"]
MESSAGES = [
    "My pump hums but moves no water since the frost. I have cleaned the filter twice already.",
    "Check the impeller first. Mine cracked last winter, and it sounded exactly like that.",
    "Same here.",
    "The impeller looks fine, but there is a split in the hose just below the clamp.",
    "Then it is drawing air. Cut the hose back by an inch and fit the clamp again.",
    "Good to hear that it was something cheap. Drain it before the next cold night.",
]
PARAGRAPHS = [
    "The harbour wall will be repaired in the spring, the council said on Monday, after a winter "
    "in which three storms loosened the stones along its northern end.",
    "Engineers expect the work to take eleven weeks. The footpath on top of the wall will be "
    "closed during that time, and boats will moor on the opposite quay.",
    "Most of the cost is met by a regional grant. The remainder comes from harbour dues, which "
    "will not rise this year, according to the treasurer.",
    "Fishing crews welcomed the decision but asked for the work to end before the herring season, "
    "when the northern berths are in use from dawn until late in the evening.",
    "The wall was last rebuilt in 1953. Divers who inspected it in January found the foundations "
    "sound, so only the upper courses need to be lifted and laid again.",
]


def build_page(title, content, language="en"):
    menu = "".join(f'<li><a href="/{name}/">{name}</a>' for name in ("Home", "About", "Contact"))
    return (
        f'<html lang="{language}"><title>{title}</title><body><ul class="menu">{menu}</ul>'
        f'<div class="main"><h1>{title}</h1>{content}</div><div class="footer">© Example</div>'
    )


def build_listing(template, container="<ul>{}</ul>", titles=TITLES, language="en"):
    """`template` has the fields url, title, short_title, day and index."""
    items = (
        template.format(
            url=f"/news/{1000 + index}.html",
            title=title,
            short_title=title[:12],
            day=20 - index,
            index=index,
        )
        for index, title in enumerate(titles)
    )
    return build_page("Notices", container.format("".join(items)), language)


def build_posts(template, messages=MESSAGES, authors=AUTHORS):
    """`template` has the fields author, message, day and id."""
    return "".join(
        template.format(author=author, message=message, day=10 + index, id=500 + index)
        for index, (author, message) in enumerate(zip(authors, messages, strict=True))
    )


def build_thread(template, container="<div>{}</div>", **options):
    posts = build_posts(template, **options)
    return build_page("Pond pump hums but does not run", container.format(posts))


def build_article(content):
    byline = '<p class="byline">By Ada Finch, 4 March 2024</p>'
    body = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
    return build_page(TITLES[0], f'{byline}<article class="story">{body}</article>{content}')
