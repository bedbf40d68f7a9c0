"""The browser client's modules and stylesheets, joined at start-up."""

import re
import subprocess

import pytest

from pyramid_race_server.net.bundle import CannotBundle, bundle
from tests.needs import ROOT, need_program
from tests.serving import fetch

MODULES = {
    "main.js": """
import { count, step as next } from "./state/counter.js";
import {
  Greeter,
} from "./greeter.js";
next();
console.log(count, await new Greeter().greet());
const { read } = await import("./screens/one.js");
next();
console.log(read());
await import("./screens/two.js");
""",
    "greeter.js": """
/** Says where it is, as in import("./nowhere.js"). */
import { step } from "./state/counter.js";
const own = "http://example.org/**/"; // not a comment
export class Greeter {
  async greet() { return [own, step()]; }
}
""",
    "state/counter.js": """
const own = new URL("../styles/a.css", import.meta.url).href.split("/").slice(-2);
console.log("counter runs once", own);
export let count = 0;
export function step() { return ++count; }
""",
    "screens/one.js": """
import { count } from "../state/counter.js";
console.log("one runs");
export const read = () => count;
""",
    "screens/two.js": 'import { read } from "./one.js";\nconsole.log("two runs", read());',
}


def output_of(modules, folder):
    for name, text in (modules | {"package.json": '{"type": "module"}'}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return subprocess.check_output([need_program("node"), folder / "main.js"], text=True)


def test_joined_modules_do_what_they_do_apart(tmp_path):
    joined = bundle(MODULES)
    assert "one runs" not in joined["main.js"]
    apart = output_of(MODULES, tmp_path / "apart")
    assert apart.endswith("one runs\n3\ntwo runs 3\n")
    assert output_of(joined, tmp_path / "joined") == apart


@pytest.mark.parametrize(
    ("source", "why"),
    [
        ("export default 1;", "has export default"),
        ('import * as all from "./greeter.js";', "has import * as"),
        ("const a = 1;\nexport { a };", "has export { a }"),
        ("await import(name);", "has import(name)"),
        ('import { a } from "./lost.js";', "imports lost.js, which is not there"),
        ('import { a } from "./odd.js";', "import each other: odd.js"),
        ("export let count = 1;", "export let count"),
        ('import { count as n } from "./state/counter.js";', "renames a variable"),
    ],
)
def test_what_cannot_be_joined_is_named(source, why):
    with pytest.raises(CannotBundle, match=re.escape(why)):
        bundle(MODULES | {"odd.js": source})


def test_the_browser_client_can_be_joined(tmp_path):
    web = ROOT / "client/pyramid_race_client/web"
    sources = {
        path.relative_to(web).as_posix(): path.read_text("utf-8") for path in web.rglob("*.js")
    }
    for text in bundle(sources).values():
        (tmp_path / "joined.mjs").write_text(text, "utf-8")
        subprocess.run([need_program("node"), "--check", tmp_path / "joined.mjs"], check=True)


async def test_a_page_names_all_that_its_first_screen_needs(server):
    async def named(path, **headers):
        page = (await fetch(server.url + path, **headers)).body.decode()
        return set(re.findall(r'(?:href|src)="[./]+static/\w+/([^"]+\.(?:js|css|json))"', page))

    first = {"main.js", "styles/joined.css"}
    assert await named("/") == {*first, "locales/en.json"}
    invited = await named("/r/FHJK2346", Accept_Language="de, en;q=0.5, tr-TR;q=0.8")
    assert invited == {*first, "later.js", "locales/tr.json"}
