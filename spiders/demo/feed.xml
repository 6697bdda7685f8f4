<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0">
<channel>
  <title>Harbour Post</title>
  <link>/</link>
  <description>The links are relative because the demo site has no fixed port.</description>
  <item><title>Night ferry returns to the islands after six years</title><link>/en/ferry.html</link></item>
  <item><title>What a year of rooftop bees taught the library</title><link>/en/bees.html</link></item>
  <item><title>青川河治理三年 白鹭重回城区</title><link>/zh/river.html</link></item>
  <item><title>关于城东片区计划停水的通知</title><link>/zh/notice.html</link></item>
</channel>
</rss>
