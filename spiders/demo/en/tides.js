document.getElementById("app").innerHTML =
  "<article><h1>Spring tides will close the causeway on Saturday</h1>" +
  "<p>The highest tides of the year will cover the causeway for three hours on Saturday morning, and again in the evening.</p>" +
  "<p>The coastguard asks walkers to turn back by nine o'clock. Last spring its crew took eleven people off the refuge tower in one weekend.</p>" +
  "<p>Buses will use the inland road, which adds twenty minutes to the journey.</p></article>";
