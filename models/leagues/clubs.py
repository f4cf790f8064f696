"""Soccer clubs, each under football-data.co.uk's spelling and then other feeds'.

A club that is missing here is accepted under the name that its schedule gives it.
"""

from seedline.models.teams import Franchise, slug


def clubs(text: str) -> tuple[Franchise, ...]:
    """Clubs are separated by semicolons, and a club's names by commas."""
    spellings = [[name.strip() for name in club.split(",")] for club in " ".join(text.split()).split(";")]
    return tuple(Franchise(slug(name), name, tuple(aliases)) for name, *aliases in spellings)


ENGLAND = clubs("""
    Arsenal, ARS; Aston Villa, AVL; Birmingham, Birmingham City; Blackburn, Blackburn Rovers; Blackpool;
    Bolton, Bolton Wanderers; Bournemouth, BOU; Brentford, BRE;
    Brighton, BHA, Brighton & Hove Albion, Brighton and Hove Albion; Burnley, BUR; Cardiff, Cardiff City;
    Chelsea, CHE; Coventry, COV, Coventry City; Crystal Palace, CRY; Everton, EVE; Fulham, FUL;
    Huddersfield, Huddersfield Town; Hull, HUL, Hull City; Ipswich, IPS, Ipswich Town; Leeds, LEE, Leeds United;
    Leicester, LEI, Leicester City; Liverpool, LIV; Luton, Luton Town; Man City, MCI, MNC, Manchester City;
    Man United, MUN, Man Utd, Manchester United, Manchester Utd; Middlesbrough;
    Newcastle, NEW, Newcastle United; Norwich, Norwich City; Nott'm Forest, NFO, Nottingham Forest;
    QPR, Queens Park Rangers; Reading; Sheffield United, SHU, Sheffield Utd; Southampton, SOU; Stoke, Stoke City;
    Sunderland, SUN; Swansea, Swansea City; Tottenham, TOT, Spurs, Tottenham Hotspur; Watford;
    West Brom, WBA, West Bromwich Albion; West Ham, WHU, West Ham United; Wigan, Wigan Athletic;
    Wolves, WOL, Wolverhampton, Wolverhampton Wanderers
""")

SPAIN = clubs("""
    Alaves, Deportivo Alaves; Almeria; Ath Bilbao, Athletic Bilbao, Athletic Club;
    Ath Madrid, Atletico Madrid, Atletico de Madrid, Club Atletico de Madrid; Barcelona, Barca;
    Betis, Real Betis, Real Betis Balompie; Cadiz; Celta, Celta Vigo, Celta de Vigo; Cordoba; Eibar; Elche;
    Espanol, Espanyol, Espanyol de Barcelona; Getafe; Girona; Granada; Huesca;
    La Coruna, Deportivo, Deportivo La Coruna, Deportivo de La Coruna; Las Palmas; Leganes; Levante; Malaga; Mallorca;
    Osasuna; Oviedo, Real Oviedo; Real Madrid; Sevilla;
    Santander, Racing Santander, Racing de Santander, Real Racing Club de Santander;
    Sociedad, Real Sociedad, Real Sociedad de Futbol; Sp Gijon, Sporting Gijon; Valencia;
    Valladolid, Real Valladolid; Vallecano, Rayo Vallecano, Rayo Vallecano de Madrid; Villarreal;
    Zaragoza, Real Zaragoza
""")

ITALY = clubs("""
    Atalanta; Benevento; Bologna; Brescia; Cagliari; Carpi; Catania; Cesena; Chievo, Chievo Verona; Como;
    Cremonese; Crotone; Empoli; Fiorentina; Frosinone; Genoa;
    Inter, Inter Milan, Internazionale, Internazionale Milano; Juventus, Juve; Lazio; Lecce; Livorno; Milan;
    Monza; Napoli; Palermo; Parma; Pescara; Pisa; Roma; Salernitana; Sampdoria; Sassuolo; Siena; Spal; Spezia;
    Torino; Udinese; Venezia; Verona, Hellas Verona
""")

GERMANY = clubs("""
    Augsburg; Bayern Munich, Bayern, Bayern Munchen; Bielefeld, Arminia Bielefeld; Bochum;
    Braunschweig, Eintracht Braunschweig; Darmstadt; Dortmund, BVB, Borussia Dortmund;
    Ein Frankfurt, Eintracht Frankfurt, Frankfurt; FC Koln, Cologne; Fortuna Dusseldorf, Dusseldorf; Freiburg;
    Greuther Furth; Hamburg, HSV, Hamburger; Hannover; Heidenheim; Hertha, Hertha Berlin; Hoffenheim;
    Holstein Kiel; Ingolstadt; Leverkusen, Bayer Leverkusen;
    M'gladbach, Gladbach, Monchengladbach, Borussia Monchengladbach; Mainz; Nurnberg, Nuremberg; Paderborn;
    RB Leipzig, Leipzig; Schalke 04; St Pauli; Stuttgart; Union Berlin; Werder Bremen, Bremen; Wolfsburg
""")

FRANCE = clubs("""
    Ajaccio; Ajaccio GFCO, Gazelec Ajaccio; Amiens; Angers; Auxerre; Bastia; Bordeaux, Girondins de Bordeaux;
    Brest, Stade Brestois; Caen; Clermont, Clermont Foot; Dijon; Evian Thonon Gaillard, Evian; Guingamp;
    Le Havre; Lens, Racing Club de Lens; Lille; Lorient; Lyon, Olympique Lyonnais;
    Marseille, Olympique de Marseille, Olympique Marseille; Metz; Monaco; Montpellier; Nancy; Nantes; Nice; Nimes;
    Paris FC; Paris SG, PSG, Paris Saint-Germain; Reims, Stade de Reims; Rennes, Stade Rennais; Sochaux;
    St Etienne, Saint-Etienne; Strasbourg, Strasbourg Alsace; Toulouse; Troyes; Valenciennes
""")

BRAZIL = clubs("""
    America MG, America Mineiro; Athletico-PR, Atletico-PR, Athletico Paranaense, Atletico Paranaense;
    Atletico GO, Atletico Goianiense; Atletico-MG, Atletico Mineiro; Avai; Bahia; Botafogo RJ, Botafogo;
    Bragantino, Bragantino-SP, RB Bragantino, Red Bull Bragantino; CSA; Ceara; Chapecoense-SC, Chapecoense; Corinthians;
    Coritiba; Criciuma; Cruzeiro; Cuiaba; Figueirense; Flamengo RJ, Flamengo; Fluminense; Fortaleza; Goias; Gremio;
    Internacional; Joinville; Juventude; Mirassol; Nautico; Palmeiras; Parana; Ponte Preta; Portuguesa; Remo;
    Santa Cruz; Santos; Sao Paulo; Sport Recife, Sport; Vasco, Vasco da Gama; Vitoria
""")
