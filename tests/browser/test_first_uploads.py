DROP_BOTH = """for (const name of ["first.csv", "second.csv"]) {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([`a,b\\n1,2\\n2,${name.length}\\n4,4\\n7,9\\n`], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def test_a_new_user_owns_a_second_file_that_was_opened_while_the_first_loaded(page):
    page.cdp("Network.clearBrowserCookies")
    page.open()
    page.js(DROP_BOTH)

    def both_are_listed():
        page.load("data=sat")
        return all(name in page.text("#source") for name in ("first.csv", "second.csv"))

    page.until(both_are_listed)
    page.cdp("Network.clearBrowserCookies")
