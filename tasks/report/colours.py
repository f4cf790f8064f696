"""Each team's colour, as dark as a line on white needs."""

import zlib

_OTHERS = "1f77b4 d95f02 1b9e77 c0392b 7570b3 8c564b d6338a 4d6a79 8a8f1d 138d9c"
_BY_LEAGUE = {
    "nhl": """ANA f47a38 BOS c99700 BUF 003087 CAR cc0000 CBJ 002654 CGY d2001c CHI cf0a2c COL 6f263d DAL 006847
        DET ce1126 EDM ff4c00 FLA b9975b LAK 555555 MIN 154734 MTL af1e2d NJD ce1126 NSH d99a00 NYI 00539b NYR 0038a8
        OTT c52032 PHI f74902 PIT cf9f00 SEA 3c8d9e SJS 006d75 STL 002f87 TBL 002868 TOR 00205b VAN 00843d VGK b4975a
        WPG 041e42 WSH c8102e ARI 8c2633 UTA 4a97d2""",
    "nba": """ATL e03a3e BKN 222222 BOS 007a33 CHA 00788c CHI ce1141 CLE 860038 DAL 00538c DEN 0e2240 DET c8102e
        GSW 1d428a HOU ce1141 IND d9a000 LAC c8102e LAL 552583 MEM 5d76a9 MIA 98002e MIL 00471b MIN 236192 NOP 85714d
        NYK f58426 OKC 007ac1 ORL 0077c0 PHI 006bb6 PHX e56020 POR e03a3e SAC 5a2d81 SAS 6b7378 TOR ce1141 UTA 4e008e
        WAS 002b5c""",
    "nfl": """ARI 97233f ATL a71930 BAL 241773 BUF 00338d CAR 0085ca CHI c83803 CIN fb4f14 CLE 5c3317 DAL 003594
        DEN fb4f14 DET 0076b6 GB 203731 HOU 03202f IND 002c5f JAX 006778 KC e31837 LAC 0080c6 LAR 003594 LV 444444
        MIA 008e97 MIN 4f2683 NE 002244 NO 9f8958 NYG 0b2265 NYJ 125740 PHI 004c54 PIT d99a00 SEA 4f9a1e SF aa0000
        TB d50a0a TEN 4b92db WAS 5a1414""",
    "mlb": """ARI a71930 ATH 003831 ATL ce1141 BAL df4601 BOS bd3039 CHC 0e3386 CIN c6011f CLE 00385d COL 333366
        CWS 27251f DET 0c2340 HOU eb6e1f KC 004687 LAA ba0021 LAD 005a9c MIA 00a3e0 MIL 12284b MIN 002b5c NYM ff5910
        NYY 003087 PHI e81828 PIT d9a000 SD 5b4636 SEA 005c5c SF fd5a1e STL c41e3a TB 4f8fd0 TEX 003278 TOR 134a8e
        WSH ab0003""",
    "epl": """arsenal ef0107 aston-villa 670e36 bournemouth b50e12 brentford e30613 brighton 0057b8 burnley 6c1d45
        chelsea 034694 coventry 3d9ad1 crystal-palace 1b458f everton 003399 fulham 222222 hull e08a00 ipswich 0044a9
        leeds c9a200 leicester 003090 liverpool c8102e luton f78f1e man-city 4a9ad4 man-united da291c newcastle 241f20
        nottm-forest dd0000 sheffield-united ee2737 southampton d71920 sunderland eb172b tottenham 132257
        west-ham 7a263a wolves d99a00""",
    "laliga": """ath-bilbao ee2523 ath-madrid cb3524 barcelona a50044 betis 0b8f47 celta 5aa9dc getafe 005999
        girona cd2534 osasuna 0a346f real-madrid 3b2f8f sevilla d70f21 sociedad 0067b1 valencia ee7a00
        villarreal c9ad00""",
    "seriea": """atalanta 1e71b8 bologna a21c26 fiorentina 482e92 inter 010e80 juventus 222222 lazio 4aa8d8
        milan fb090b napoli 12a0d7 roma 8e1f2f torino 8a1e03""",
    "bundesliga": """bayern-munich dc052d dortmund c9ad00 ein-frankfurt 222222 freiburg c8102e hoffenheim 1961b5
        leverkusen e32221 rb-leipzig 0c2043 stuttgart e32219 werder-bremen 1d9053 wolfsburg 65b32e""",
    "ligue1": """lens d9a000 lille e01e13 lyon 14387f marseille 2faee0 monaco e51b22 nantes c9ad00 nice 222222
        paris-sg 004170 rennes e13327 st-etienne 00843d""",
    "brasileirao": """atletico-mg 222222 bahia 006cb5 botafogo-rj 444444 corinthians 222222 cruzeiro 2f529e
        flamengo-rj c52613 fluminense 870a28 gremio 0d80bf internacional e5050f palmeiras 006437 sao-paulo fe0000""",
}


def colour_of(league: str, team_id: str) -> str:
    """A team that is not listed always gets the same one of ten."""
    words, others = _BY_LEAGUE.get(league, "").split(), _OTHERS.split()
    listed = dict(zip(words[::2], words[1::2], strict=True))
    return "#" + listed.get(team_id, others[zlib.crc32(team_id.encode()) % len(others)])
