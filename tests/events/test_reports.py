from pyramid_race.protocol import requests
from pyramid_race.protocol.clubs import GetHosted
from tests.events.events import OPTIONS, end_round, get_csv, get_json, host_event, play_round
from tests.serving import fetch


async def test_json_and_csv_of_a_series_agree_with_its_records(connect):
    host, ada, twin, leaver, late = [
        await connect(name) for name in ("Teacher", "Işık", "Işık", "=1+1", "Late")
    ]
    invite = await host_event(host, ada, twin, leaver, rounds=3, teams=2, title="7-B Sınıfı")
    rounds = [await play_round(host, leaver, ada, twin)]
    await leaver.leave()
    await late.join(invite)
    rounds.append(await play_round(host, ada, twin, late))
    assert rounds[0].report == rounds[1].report
    url = rounds[0].report

    report, sheet = await get_json(f"{url}.json"), await get_csv(f"{url}.csv")
    assert (report["title"], report["host"], report["rounds"]) == ("7-B Sınıfı", "Teacher", 3)
    assert report["races"] == [results.race for results in rounds]
    for number, results in enumerate(rounds):
        record = await get_json(results.record)
        scores = [(line["name"], line["scores"][number]) for line in report["standings"]]
        assert {pair for pair in scores if pair[1] is not None} == {
            (standing["name"], standing["score"]) for standing in record["standings"]
        }
    series = rounds[1].series
    assert [(x["place"], x["tag"], x["team"], x["total"]) for x in report["standings"]] == [
        (total.place, total.tag, total.team, total.score) for total in series.totals
    ]
    assert [(x["team"], x["score"]) for x in report["teams"]] == [
        (team.team, team.score) for team in series.teams
    ]
    for row, line in zip(sheet, report["standings"], strict=True):
        assert row["name"] == line["name"].replace("=", "'=")
        assert [row[key] for key in ("place", "tag", "team", "total", "round_1", "round_2")] == [
            "" if cell is None else str(cell)
            for cell in (line["place"], line["tag"], line["team"], line["total"], *line["scores"])
        ]

    (hosted,) = (await host.request(GetHosted())).reports
    assert (hosted.id, hosted.racers, hosted.played, hosted.rounds) == (report["id"], 4, 2, 3)
    for racer in (ada, leaver, late):
        history = (await racer.request(requests.GetProfile())).history
        assert {past.report for past in history} == {report["id"]}


async def test_a_single_race_has_a_report_in_which_equals_share_a_place(connect):
    for title in (None, "Stored, not read from the record"):
        ada, bob = await connect("Ada"), await connect("Bob")
        await bob.join(await ada.create(title=title, **OPTIONS))
        await ada.start()
        for racer in (ada, bob):
            await racer.wait_for_start()
            await racer.resign()
        results = await ada.wait_for_results()
        report = await get_json(f"{results.report}.json")
        assert (report["title"], report["races"]) == (title, [results.race])
        assert [(line["place"], line["name"], line["tag"]) for line in report["standings"]] == [
            (1, one.welcome.player.name, one.welcome.player.tag) for one in (ada, bob)
        ]


async def test_a_knockout_says_when_each_went_out(connect):
    host, *racers = [await connect(name) for name in "HABCD"]
    await host_event(host, *racers, rounds=2, format="knockout")
    await play_round(host, *racers)
    results = await play_round(host, *reversed(racers))
    assert [(row["name"], row["out_after"]) for row in await get_csv(f"{results.report}.csv")] == [
        (total.name, str(total.out_after or "")) for total in results.series.totals
    ]
    assert results.series.totals[0].name == "B"


async def test_a_deleted_player_and_their_ghost_are_blank_in_every_report(connect):
    host, gone, stays = [await connect(name) for name in ("Teacher", "Gonca", "Stays")]
    await host_event(host, gone, stays, title="Cup")
    first = await play_round(host, gone, stays)
    urls = [first.report]
    for title in (None, "Against ghosts"):
        await stays.create(ghosts=first.race, countdown=0)
        await stays.configure(title=title)
        await stays.start()
        await stays.wait_for_start()
        await stays.resign()
        urls.append((await stays.wait_for_results()).report)

    async def everything():
        pages = [await fetch(f"{url}.{suffix}") for url in urls for suffix in ("json", "csv")]
        return [response.body.decode() for response in pages]

    assert all("Gonca" in text for text in await everything())
    traces = ["Gonca", f'"{gone.welcome.player.tag}"', f",{gone.welcome.player.tag},", "Teacher"]
    await gone.request(requests.Forget())
    await host.request(requests.Forget())
    for text in await everything():
        assert "Stays" in text
        assert not [trace for trace in traces if trace in text]


async def test_an_unknown_report_and_a_daily_try_are_not_found(server, connect):
    ada = await connect()
    await ada.request(requests.PlayDaily())
    await ada.wait_until(lambda: ada.view.race)
    server.clock.skip(10)
    await ada.wait_for_start()
    await ada.resign()
    results = await ada.wait_for_results()
    assert results.report is None
    assert (await ada.request(requests.GetProfile())).history[0].report is None
    for path in (f"reports/{results.race}.json", "reports/nothing.csv", "clubs/nothing.json"):
        assert (await fetch(f"{server.url}/{path}")).status == 404


async def test_a_knockout_of_one_round_has_one_winner_even_in_a_tie(connect):
    ada, bob = await connect("Ada"), await connect("Bob")
    await bob.join(await ada.create(format="knockout", **OPTIONS))
    await ada.start()
    await bob.wait_for_start()
    await ada.wait_for_start()
    results = await end_round(ada, bob)
    rows = await get_csv(f"{results.report}.csv")
    assert [(row["place"], row["out_after"]) for row in rows] == [("1", ""), ("2", "1")]
