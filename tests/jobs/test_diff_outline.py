"""`diff` and `check` on what a reader sees besides sentences: boxes, controls, keys, layout."""

import pytest

from spacy_structsim import check, diff


def swapped(template, a, b):
    return template.format(a, b), template.format(b, a)


def reordered(a, b, between="\n\n", around="{}"):
    return around.format(a + between + b), around.format(b + between + a)


def toggled(template, a, b=""):
    return template.replace("@", a), template.replace("@", b)


CHANGES = [
    # Check boxes
    toggled("@ The buyer waives the inspection.", "☐", "☒"),
    toggled("- [@] The landlord pays for heating.", " ", "x"),
    toggled("1. [@] Sign the form\n2. [ ] Pay the fee", " ", "X"),
    toggled("[@] Parking\n[ ] Storage", " ", "x"),
    toggled("- [@] Rent: $500\n- [x] Deposit: $900", " ", "x"),
    toggled("## @ Option A\n\nThe buyer pays.", "☐", "☑"),
    toggled("Pets are allowed. @", "☐", "☒"),
    toggled("@ Pets are allowed.", "✅", "❌"),
    toggled("@ Pets are allowed.", "⬜", "✅"),
    toggled("@ Pets are allowed.", "□", "■"),
    toggled("> - [@] Pets are allowed.", " ", "x"),
    toggled("- Extras\n  - [@] Towels", " ", "x"),
    swapped("- {} Meals are provided.\n- {} Travel is paid.", "☑", "☐"),
    swapped("Smoker: {} Yes {} No", "☒", "☐"),
    swapped("Smoker? Yes {} No {}", "☒", "☐"),
    swapped("({}) Monthly\n({}) Yearly", "x", " "),
    swapped("{} Monthly\n{} Yearly", "●", "○"),
    swapped("The tenant {} may {} may not keep pets.", "[x]", "[ ]"),
    swapped("Pets: {0} Yes {1} No\nSmoking: {1} Yes {0} No", "☒", "☐"),
    swapped("Pets\n\n{0} Yes\n{1} No\n\nSmoking\n\n{1} Yes\n{0} No", "☒", "☐"),
    swapped("| Done | Task |\n|-|-|\n| {} | Sign |\n| {} | Pay |", "[x]", "[ ]"),
    swapped("| Task | Done |\n|-|-|\n| Sign | {} |\n| Pay | {} |", "☒", "☐"),
    swapped("<table><tr><td>{}<td>Sign<tr><td>{}<td>Pay</table>", "☒", "☐"),
    toggled('<label><input type="checkbox" @> Send me offers</label>', "checked"),
    toggled('<input type="checkbox" @> Send me offers', "checked"),
    toggled("<div><input type=checkbox @></div><div>Send me offers</div>", "checked"),
    toggled('<div role="switch" aria-checked="@">Alerts</div>', "true", "false"),
    swapped("<p><input type=radio {}>Monthly<br><input type=radio {}>Yearly</p>", "checked", ""),
    toggled("<?xml version='1.0'?><data><a limit='@'>Gold</a></data>", "5", "50"),
    # The state of a page
    toggled("<p>Oak stool</p><button @>Buy now</button>", "disabled"),
    toggled("<button @>Buy now</button>", "disabled"),
    toggled("# Stool\n\nOrder it: <button @>Buy now</button>", "disabled"),
    toggled('<form><input type="submit" value="Buy" @></form>', "disabled"),
    toggled('<form><label>Code <input name="c" @></label></form>', "disabled"),
    toggled('<form>Amount <input value="@"></form>', "5", "50"),
    toggled("<fieldset @><p>Gift wrap</p></fieldset>", "disabled"),
    toggled('<p><a href="/buy" aria-disabled="@">Buy</a></p>', "true", "false"),
    toggled("<select><option>Small<option @>Large</select>", "disabled"),
    toggled("<div><textarea>@ refunds</textarea></div>", "No", "Full"),
    toggled('<p>Stock <progress value="@" max="9"></progress></p>', "1", "8"),
    toggled('<p>Backups <i class="icon" aria-label="@"></i></p>', "Included", "Missing"),
    toggled("<p>Backups <svg><title>@</title><path/></svg></p>", "Included", "Missing"),
    toggled("<div><svg><text>@ off</text></svg></div>", "5%", "50%"),
    toggled('<p>It costs <span style="@">$9</span> $5.</p>', "text-decoration: line-through"),
    toggled("It is <span @>not </span>free.", "hidden"),
    toggled("Backups: ![@](a.png)", "Included", "Not included"),
    swapped("<select><option {}>Small</option><option {}>Large</option></select>", "selected", ""),
    swapped("<p>Size <button {}>S</button> <button {}>M</button></p>", "disabled", ""),
    swapped(
        "<h2>Oak</h2><button {}>Buy</button><h2>Elm</h2><button {}>Buy</button>", "disabled", ""
    ),
    swapped("<p>Oak</p><button {}>Buy</button><p>Elm</p><button {}>Buy</button>", "disabled", ""),
    swapped("<p>Oak</p><button>{}</button><p>Elm</p><button>{}</button>", "Buy now", "Sold out"),
    swapped('<ul><li><img alt="{}"> Backups<li><img alt="{}"> Logs</ul>', "Yes", "No"),
    swapped(
        '<table><tr><th>Plan<th>Logs<tr><td>A<td><img alt="{}"><tr><td>B<td><img alt="{}"></table>',
        "Yes",
        "No",
    ),
    toggled("<p>It costs &@5.</p>", "pound", "yen"),
    # Superscripts
    ("Each vial holds 10⁶ cells.", "Each vial holds 106 cells."),
    ("<p>It holds 10<sup>6</sup> cells.</p>", "<p>It holds 106 cells.</p>"),
    ("It holds 10<sup>6</sup> cells.", "It holds 106 cells."),
    ("<p>It takes 2<sup>n</sup> steps.</p>", "<p>It takes 2n steps.</p>"),
    ("<p>It takes 2<sup>k</sup> steps.</p>", "<p>It takes 2k steps.</p>"),
    ("<p>The rate is 10<sup>-3</sup>.</p>", "<p>The rate is 10-3.</p>"),
    ("<p>It is 10<sub>2</sub>.</p>", "<p>It is 102.</p>"),
    toggled("<p>It holds 5 m<sup>@</sup>.</p>", "2", "3"),
    toggled("It holds 10@ cells.", "⁶", "⁹"),
    # Links
    toggled("Pay at [the portal][p].\n\n[p]: https://example.@/pay\n", "org", "net"),
    toggled(
        "Pay at [the portal][].\n\n[The Portal]: <https://example.@/pay> 'Pay'\n", "org", "net"
    ),
    toggled("[p]: /@\n\n# See [p]\n", "a", "b"),
    toggled("Pay [here][@].\n\n[1]: /a\n[2]: /b", "1", "2"),
    toggled("| Plan | Terms |\n|-|-|\n| Pro | [read][t] |\n\n[t]: /@", "a", "b"),
    toggled("- [Terms][t]: read them\n\n[t]: /@", "a", "b"),
    toggled("Pay [here](/a_(@)).", "1", "2"),
    toggled("Pay <a href='/@'>here</a>.", "1", "2"),
    toggled("<p>Pay <a href=/@>here</a>.</p>", "1", "2"),
    swapped("See [terms][a] and [fees][b].\n\n[a]: {}\n[b]: {}", "/terms", "/fees"),
    # A value and its key
    swapped("dev:\n  debug: {}\nprod:\n  debug: {}\n", "true", "false"),
    swapped("Basic plan:\n  Price: {}\nPro plan:\n  Price: {}\n", "$5", "$9"),
    swapped("Basic:\n  Limits:\n    Users: {}\nPro:\n  Limits:\n    Users: {}\n", "5", "9"),
    swapped("---\n# Hosts\na:\n  db:\n    port: {}\n\nb:\n  db:\n    port: {}\n", "1", "2"),
    swapped("users:\n- name: ann\n  role: {}\n- name: ben\n  role: {}\n", "admin", "guest"),
    swapped("- host: a\n  port: {}\n- host: b\n  port: {}\n", "80", "443"),
    swapped("allow:\n  - {}\ndeny:\n  - {}\n", "ann", "ben"),
    swapped("a:\n  allow:\n    - {}\nb:\n  allow:\n    - {}\n", "ann", "ben"),
    swapped("a: {{port: {}}}\nb: {{port: {}}}\n", "1", "2"),
    swapped("a: &{}\n  x: 1\nb: &{}\n  x: 2\nc: *p\n", "p", "q"),
    swapped("min: {}\nmax: {}\n", "1", "2"),
    swapped("{}:\n  debug: true\n{}:\n  debug: false\n", "dev", "prod"),
    swapped("Set it up so.\n\ndev:\n  debug: {}\nprod:\n  debug: {}\n", "true", "false"),
    swapped("[dev]\ndebug = {}\n\n[prod]\ndebug = {}\n", "true", "false"),
    swapped("[dev]\ndebug: {}\n[prod]\ndebug: {}\n", "on", "off"),
    swapped("[a.b]\n# Note\nmotd = {}\n[a.c]\n# Note\nmotd = {}\n", "good day", "go away"),
    swapped(
        '[[user]]\nname = "a"\nrole = "{}"\n[[user]]\nname = "b"\nrole = "{}"', "root", "guest"
    ),
    swapped("[[rule]]\nport = 1\nopen = {}\n[[rule]]\nport = 2\nopen = {}", "true", "false"),
    swapped('[a]\nx = [\n  "{}",\n]\ny = [\n  "{}",\n]\n', "p", "q"),
    swapped("DEV={}\nPROD={}\n", "1", "0"),
    swapped("server a {{\n  listen {};\n}}\nserver b {{\n  listen {};\n}}", "80", "443"),
    ("a:\n  b:\n    c: 1\n  d: 2\n", "a:\n  b:\n    c: 1\n    d: 2\n"),
    ('{"a": 1, "b": []}', '{"a": 1}'),
    swapped("Oak stool\n{}\nPine shelf\n{}", "$40", "$60"),
    swapped("Oak stool\n{}\nPine shelf\n{}", "In stock", "Sold out"),
    swapped("<p>Monday</p><p>{}</p><p>Sunday</p><p>{}</p>", "9:00-17:00", "Closed"),
    swapped("<dl><dt>Basic<dd>{}<dt>Pro<dd>{}</dl>", "Email support", "Phone support"),
    swapped("<dl><dt>Basic</dt><dd>{}</dd><dt>Pro</dt><dd>{}</dd></dl>", "Email", "Phone"),
    swapped("Allowed\ndogs\n{}\n\nBanned\nrats\n{}", "cats", "snakes"),
    swapped("## Staff\n\n{}\n\n## Guests\n\n{}", "Parking is free.", "A permit costs $5."),
    swapped(
        "## Staff\n\nBadges are worn. {}\n\n## Guests\n\nSign in first. {}",
        "Parking is free.",
        "A permit costs $5.",
    ),
    swapped("1. BUYER\n\n{}\n\n2. SELLER\n\n{}", "Pays the tax.", "Insures the goods."),
    swapped(
        "1. Basic Plan\n{}\n\n2. Pro Plan\n{}",
        "Support is by email only.",
        "We call you within a day.",
    ),
    (
        "## Included\n\n- towels\n- soap\n\n## Extra\n\n- meals",
        "## Included\n\n- towels\n\n## Extra\n\n- soap\n- meals",
    ),
    toggled("| Feature | @ |\n|-|-|\n| Users | |\n| Logs | |", "Basic", "Pro"),
    toggled("| Setting | @ |\n|-|-|\n| Users | 5 |\n| Logs | 9 |", "Default", "Value"),
    swapped("Basic\n{}\nPro\n{}", "5 users", "50 users"),
    swapped("Monday\n  {}\nFriday\n  {}", "soup", "fish"),
    swapped("Owner:\n{}\nTenant:\n{}", "Ann", "Ben"),
    swapped("<div><p>Owner<p>{}</div><div><p>Tenant<p>{}</div>", "Ann Lee", "Ben Roy"),
    swapped("<app><dev><debug>{}</debug></dev><prod debug='{}'/></app>", "true", "false"),
    swapped("<app><min>{}</min><max>{}</max></app>", "1", "9"),
    swapped("kind: A\nspec:\n  n: {}\n---\nkind: B\nspec:\n  n: {}\n", "1", "2"),
    ("Vegan\nsoup\nsalad\nMeat\nsteak", "Vegan\nsoup\nMeat\nsteak\nsalad"),
    *(
        (
            f"# {a}\n\nRest well.\n\n{moved}\n\n# {b}\n\nWalk daily.",
            f"# {a}\n\nRest well.\n\n# {b}\n\nWalk daily.\n\n{moved}",
        )
        for a, b, moved in [
            ("Before surgery", "After surgery", "Do not eat."),
            ("Version 1.0", "Version 2.0", "We fixed a crash."),
            ("Tenant", "Landlord", "The garden is kept tidy."),
            ("Pros", "Cons", "It is small."),
        ]
    ),
    # An answer and its question
    swapped("Can I get a refund?\n\n{}\n\nCan I smoke?\n\n{}\n", "Yes.", "No."),
    swapped("Can I get a refund?\n{}\nCan I smoke?\n{}\n", "Yes", "No"),
    swapped("Can I get a refund? {} Can I smoke? {}", "Yes.", "No."),
    swapped("Q: Can I park?\nA: {}\n\nQ: Can I smoke?\nA: {}", "Yes.", "No."),
    swapped("Q. Can I park?\n\nA. {}\n\nQ. Can I smoke?\n\nA. {}", "Yes.", "No."),
    swapped("### Can I park?\n{}\n### Can I smoke?\n{}", "Yes, at any time.", "Only on Sundays."),
    swapped("**Can I park?**\n{}\n\n**Can I smoke?**\n{}", "Yes.", "No."),
    swapped("1. Can I park?\n   {}\n2. Can I smoke?\n   {}", "Yes.", "No."),
    swapped("- Can I park?\n  - {}\n- Can I smoke?\n  - {}", "Yes", "No"),
    swapped(
        "How long is delivery?\n\n{}\n\nHow long is a refund?\n\n{}",
        "It takes a week.",
        "Allow two days.",
    ),
    swapped(
        "Can I park?\n\nIt depends.\n\n{}\n\nCan I smoke?\n\nAsk us.\n\n{}",
        "It is free.",
        "We may refuse.",
    ),
    swapped("{}\n\nYes.\n\n{}\n\nNo.", "Can I park?", "Can I smoke?"),
    swapped(
        "<details><summary>Can I park?</summary>{}</details>"
        "<details><summary>Can I smoke?</summary>{}</details>",
        "Yes.",
        "No.",
    ),
    # Bare lines
    ("apples\npears\nplums", "plums\napples\nfigs"),
    ("apples\npears\nplums", "plums\napples"),
    ("red apples\ngreen pears", "green apples\nred pears"),
    ("The buyer pays\nthe seller.", "The seller pays\nthe buyer."),
]

HARMLESS = [
    toggled("dev:@  fee: 5@prod:@  fee: 7", "\n", "\r"),
    toggled("# Getting @\n\nInstall it.", "Started", "started"),
    ("- [x] The landlord pays.", "* [X] The landlord pays."),
    ("- [x] Sign\n- [ ] Pay", "☑ Sign\n☐ Pay"),
    ("- [x] Sign\n- [ ] Pay", "- [ ] Pay\n- [x] Sign"),
    (
        "- [x] Sign\n- [ ] Pay",
        "<ul><li><input type=checkbox checked> Sign<li><input type=checkbox> Pay</ul>",
    ),
    toggled("Smoker: @ Yes ☐ No", "☒", "☑"),
    toggled("| Task | Done |\n|-|-|\n| Sign | @ |\n| Pay | ☐ |", "☒", "[x]"),
    toggled('<p>Oak stool</p><button class="@">Buy now</button>', "a1", "z9"),
    toggled("<p>Oak</p><button @>Buy</button>", "disabled", 'disabled="disabled"'),
    toggled('<p><img src="@.png" alt="Included"> Backups</p>', "a", "b"),
    toggled('<form><input type="hidden" value="@"><p>Sign in</p></form>', "a", "b"),
    reordered("<h2>Oak</h2><button disabled>Buy</button>", "<h2>Elm</h2><button>Buy</button>"),
    reordered("<p>Oak</p><button disabled>Buy</button>", "<p>Elm</p><button>Buy</button>"),
    (
        "<select><option>S<option selected>L</select>",
        "<select>\n<option>S</option>\n<option selected>L</option>\n</select>",
    ),
    ("<p>It is not true that <x-term>fees</x-term> rose.</p>", "It is not true that fees rose."),
    ("<p>It costs &pound5 &amp more &copy 2020.</p>", "It costs £5 & more © 2020."),
    ("<p>The flat measures 64 m<sup>2</sup>.</p>", "The flat measures 64 m²."),
    ("<p>It is 10<sup>&minus;3</sup> g of CO<sub>2</sub>.</p>", "It is 10⁻³ g of CO₂."),
    ("<p>Pay by the 1<sup>st</sup>.</p>", "Pay by the 1st."),
    ("<p>Acme<sup>®</sup> and Zed<sup>TM</sup> sell it.</p>", "Acme® and Zed™ sell it."),
    ("It holds 10<sup>6</sup> cells.", "It holds 10⁶ cells."),
    (
        "Pay at [the portal][p].\n\n[p]: https://a.example/x",
        "Pay at [the portal](https://a.example/x).",
    ),
    toggled("Pay at [the portal][@].\n\n[@]: https://a.example/x", "p", "1"),
    reordered("[a]: /terms", "[b]: /fees", "\n", "See [terms][a] and [fees][b].\n\n{}"),
    toggled("Pay [here][p].\n\n[p]: https://a.example/?utm_source=@", "a", "b"),
    reordered("dev:\n  debug: true", "prod:\n  debug: false", "\n"),
    reordered("Basic plan:\n  Price: $5", "Pro plan:\n  Price: $9", "\n"),
    reordered("  host: a", "  port: 1", "\n", "db:\n{}\nweb:\n  port: 2"),
    reordered("- name: ann\n  role: admin", "- name: ben\n  role: guest", "\n", "users:\n{}"),
    ("a:\n  b: x\n  c: [1, 2]\n", 'a:\n    b: "x"\n    c:\n    - 1\n    - 2\n'),
    ("a:\n  b: x\n", '{"a": {"b": "x"}}'),
    reordered("[dev]\ndebug = true", "[prod]\ndebug = false"),
    ("[dev]\nhost=a\nport=1", '[dev]\nport = 1\nhost = "a"'),
    ('[a]\nx = ["p", "q"]', '[a]\nx = [\n  "p",\n  "q",\n]'),
    reordered("Can I park?\nYes", "Can I smoke?\nNo", "\n"),
    reordered("allow:\n  - ann\n  - ben", "deny:\n  - cy", "\n"),
    reordered("<min>1</min>", "<max>9</max>", "\n", "<app>{}</app>"),
    reordered("<div><p>Owner<p>Ann Lee</div>", "<div><p>Tenant<p>Ben Roy</div>", ""),
    reordered("## Fees\n\nRent is due.", "## Pets\n\nDogs are fine."),
    reordered("Can I get a refund?\n\nYes.", "Can I smoke?\n\nNo."),
    reordered("Can I park?\nYes.", "Can I smoke?\nNo.", around="# Help\n\n{}\n\nCall us for more."),
    reordered("## Can I park?\n\nYes.", "## Can I smoke?\n\nYes.\n\n## Can I sing?\n\nNo."),
    reordered("Q: Can I park?\nA: Yes.", "Q: Can I smoke?\nA: No."),
    ("Can I park?\n\nYes.\n\nCan I smoke?\n\nNo.", "## Can I park?\nYes.\n## Can I smoke?\nNo."),
    ("Can I park? Yes.\n\nCan I smoke? No.", "Can I park?\n\nYes.\n\nCan I smoke?\n\nNo."),
    reordered("Oak stool\n$40", "Pine shelf\n$60", "\n"),
    reordered("Oak stool\n$40", "Pine shelf\n$60"),
    ("apples\npears\nplums", "plums\napples\npears"),
    ("apples\npears\nplums", "- pears\n- apples\n- plums"),
    (
        "<p>oak stool<br>pine shelf<br>brass lamp</p>",
        "<p>brass lamp<br/>oak stool<br/>pine shelf</p>",
    ),
    reordered("Ada Byron", "Alan Turing\nGrace Hopper", "\n"),
    reordered("Acme Inc.", "Berg Ltd\nNorth Star", "\n"),
    reordered("2 eggs", "500 g flour\na pinch of salt", "\n", "Buy these:\n\n{}\n\nThen bake."),
    reordered("numpy==2.1", "scipy>=1.13\nrich", "\n"),
    reordered("a.example.org", "b.example.org\n10.0.0.1", "\n"),
    reordered("Oslo", "new york\nLima\nrome", "\n"),
    reordered("red", "green\nblue\nyellow\nbig\ntiny", "\n"),
    reordered("Free parking for guests", "Late check-out on request\nBreakfast included", "\n"),
    reordered("milk", "eggs\nbread", "\r\n", "Shopping list\r\n{}\r\n"),
    reordered("milk", "eggs\nbread", "\n", "We need the things below.\n{}\n"),
    reordered("milk", "eggs<br>bread", "<br>", "<ul><li>{}</li></ul>"),
    reordered("milk", "eggs  \nbread", "  \n", "# List\n{}"),
    reordered(
        "the ferry leaves the north pier every morning at nine sharp",
        "dogs travel free on the lower deck when they are on a lead<br>tickets are sold",
        "<br>",
        "<p>{}</p>",
    ),
    (
        "0. PREAMBLE\n\nIt is free.\n\n1. SCOPE\n\nIt applies.",
        "# PREAMBLE\n\nIt is free.\n\n# SCOPE\n\nIt applies.",
    ),
    (
        "1. SCOPE\nIt applies to all.\n\n2. FEES\nNone are due here.",
        "2. SCOPE\n\nIt applies to all.\n\n3. FEES\n\nNone are due here.",
    ),
]


@pytest.mark.parametrize(("old", "new"), CHANGES)
def test_a_change_is_flagged(nlp, old, new):
    assert diff(nlp, old, new).flagged
    assert diff(nlp, new, old).flagged


@pytest.mark.parametrize(("old", "new"), HARMLESS)
def test_layout_and_order_are_quiet(nlp, old, new):
    for result in (diff(nlp, old, new), diff(nlp, new, old)):
        assert not result.flagged, str(result)


def test_a_state_is_shown_where_it_is_written(nlp):
    (change,) = diff(nlp, *toggled("- [@] The landlord pays.", " ", "x"))
    assert (change.status, change.new.text) == ("changed", "[x] The landlord pays.")
    assert [x.label for x in change.differences] == ['state: "[ ]" vs "[x]"']


def test_a_reference_link_is_shown_at_its_definition(nlp):
    (change,) = diff(nlp, *toggled("Pay [here][p].\n\n[p]: /@", "a", "b"))
    assert [x.label for x in change.differences] == ['link: "/a" vs "/b"']


def test_a_numbered_title_is_the_context_of_its_text(nlp):
    text = "  3. Combined Works.\n\n  Convey them.\n\n  4. Revised Versions.\n\n  We publish @."
    (change,) = diff(nlp, *toggled(text, "two", "three")).flagged
    assert change.new.context == ("Revised Versions.",)


@pytest.mark.parametrize(
    ("before", "sentence", "after"),
    [
        (
            "",
            "You should have been sent @ copies of the Northern Harbour Master\n"
            "Agreement along with this letter; if not, write to the Port Licensing\n"
            "Office, Ltd., 12 Quay Street, Second Floor, Whitby, North Yorkshire  YO21  UK",
            "",
        ),
        (
            "  9. ",
            "BECAUSE THE @ BOATS ARE LENT FREE OF CHARGE, THERE IS NO\n"
            "WARRANTY FOR THEM, TO THE EXTENT PERMITTED BY APPLICABLE LAW.",
            "",
        ),
        (
            "",
            "You must wrap all @ books in covers that clearly carry these Cover\n"
            "Texts: your name on the front, and ours on the back.",
            "\n\nADDENDUM: How to use this licence for your books",
        ),
        ("The boats are lent as they are.\n\n  6. ", "You may take @ of them.", ""),
        ("The boats are lent as they are.\n\n  1. ", "You may take @ of them.", ""),
    ],
)
def test_wrapped_prose_stays_whole_and_no_sentence_heads_it(nlp, before, sentence, after):
    (change,) = diff(nlp, *toggled(before + sentence + after, "two", "six")).flagged
    assert (change.new.text, change.new.context) == (sentence.replace("@", "six"), ())


def test_a_later_clause_does_not_complete_the_paragraph_before_it(nlp):
    source = "You cannot use both boats together.\n\n  8. The harbour closes at noon."
    assert [x.status for x in check(nlp, "The harbour closes at noon.", source)] == ["supported"]


def test_a_long_lead_in_keeps_its_end_in_the_context(nlp):
    text = "If you lend the boat " + "or the trailer " * 10 + "you must not:\n\n- charge $@"
    (change,) = diff(nlp, *toggled(text, "5", "6")).flagged
    (lead,) = change.new.context
    assert " ... " in lead and lead.endswith("you must not:")


@pytest.mark.parametrize(
    "source",
    [
        "@ The landlord pays for heating.",
        "- @ The landlord pays for heating.\n- ☒ Pets are welcome.",
        "@ Rent is due. The landlord pays for heating.",
        "The landlord pays for heating. @",
        "The landlord pays for:\n@ heating\n☒ water\n☒ gas",
        "The landlord @ pays for heating ☐ pays for water.",
        "- @ Option A\n  - The landlord pays for heating.",
        "## @ Option A\n\nThe landlord pays for heating.",
        "| | Term |\n|-|-|\n| @ | The landlord pays for heating. |\n| ☒ | Pets are welcome. |",
        "Term | Agreed\n-|-\nThe landlord pays for heating. | @\nPets are welcome. | ☒",
        "<table><tr><td>@<td>The landlord pays for heating.</table>",
        "<div>@</div><p>The landlord pays for heating.</p>",
    ],
)
@pytest.mark.parametrize(
    "boxes",
    [("☒", "☐"), ("[x]", "[ ]"), ("<input type=checkbox checked>", "<input type=checkbox>")],
)
def test_only_a_ticked_item_supports_a_claim(nlp, source, boxes):
    claim = "The landlord pays for heating."
    results = [check(nlp, claim, text) for text in toggled(source, *boxes)]
    assert [x.supported for x in results] == [True, False]


@pytest.mark.parametrize(
    ("claim", "source", "is_supported"),
    [
        ("Fees rose.", "<p>It is not true that <x-term>fees</x-term> rose.</p>", False),
        ("The fees rose.", "<p>It is not true that <mark2>the fees rose</mark2>.</p>", False),
        ("The fees rose.", "<x-a>It is not true that</x-a> the fees rose.", False),
        ("The fees rose.", "<p>It is not true that <button>the fees rose</button>.</p>", False),
        ("The fee is £5.", "<p>The fee is &pound5.</p>", True),
        ("It holds 106 cells.", "<p>It holds 10<sup>6</sup> cells.</p>", False),
        ("It holds 106 cells.", "It holds 10⁶ cells.", False),
        ("The plant emits CO2.", "<p>The plant emits CO<sub>2</sub>.</p>", True),
        ("Pets are allowed.", "❌ Pets are allowed.\n✅ Meals are served.", False),
        ("Meals are served.", "❌ Pets are allowed.\n✅ Meals are served.", True),
        (
            "The buyer pays.",
            "<select><option>The buyer pays.<option selected>Ann pays.</select>",
            False,
        ),
        ("The timeout of prod is 30.", "dev:\n  timeout: 30\nprod:\n  timeout: 90", False),
        ("The timeout of prod is 90.", "dev:\n  timeout: 30\nprod:\n  timeout: 90", True),
        ("The timeout of prod is 30.", "[dev]\ntimeout = 30\n[prod]\ntimeout = 90", False),
        ("The timeout of prod is 90.", "[dev]\ntimeout = 30\n[prod]\ntimeout = 90", True),
        ("Guests can smoke.", "Can guests park?\n\nYes.\n\nCan guests smoke?\n\nNo.", False),
    ],
)
def test_check_reads_what_a_reader_sees(nlp, claim, source, is_supported):
    assert check(nlp, claim, source).supported == is_supported


def test_an_answers_unticked_item_is_no_claim(nlp):
    result = check(nlp, "- [x] The ferry sank.\n- [ ] The crew left.", "The ferry sank.")
    assert (result.supported, [x.text for x in result.skipped]) == (True, ["The crew left."])
