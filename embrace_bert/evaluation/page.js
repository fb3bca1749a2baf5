const condition = document.getElementById("condition");
const search = document.getElementById("search");

function update() {
  const wanted = search.value.trim().toLowerCase();
  for (const section of document.querySelectorAll("section")) {
    section.hidden = section.dataset.condition !== condition.value;
    if (section.hidden) continue;
    const failures = [...section.querySelectorAll(".failure")];
    for (const failure of failures) {
      failure.hidden = ![...failure.querySelectorAll("dd")].some((line) => line.textContent.toLowerCase().includes(wanted));
    }
    const notice = section.querySelector(".no-match");
    if (notice) notice.hidden = failures.some((failure) => !failure.hidden);
  }
}

condition.addEventListener("change", update);
search.addEventListener("input", update);
addEventListener("pageshow", () => setTimeout(update)); // after Back, a browser may put old choices into the controls
update();
