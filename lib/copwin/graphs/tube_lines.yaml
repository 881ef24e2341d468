# The eleven lines of the London Underground in 2015, each as its routes, station by station.
# Bank and Monument count as one station. The two Edgware Roads and Hammersmiths stay apart.
Bakerloo:
  - [Harrow & Wealdstone, Kenton, South Kenton, North Wembley, Wembley Central, Stonebridge Park,
     Harlesden, Willesden Junction, Kensal Green, Queen's Park, Kilburn Park, Maida Vale,
     Warwick Avenue, Paddington, Edgware Road (Bakerloo), Marylebone, Baker Street, Regent's Park,
     Oxford Circus, Piccadilly Circus, Charing Cross, Embankment, Waterloo, Lambeth North,
     Elephant & Castle]
Central:
  - [West Ruislip, Ruislip Gardens, South Ruislip, Northolt, Greenford, Perivale, Hanger Lane,
     North Acton, East Acton, White City, Shepherd's Bush, Holland Park, Notting Hill Gate,
     Queensway, Lancaster Gate, Marble Arch, Bond Street, Oxford Circus, Tottenham Court Road,
     Holborn, Chancery Lane, St. Paul's, Bank, Liverpool Street, Bethnal Green, Mile End,
     Stratford, Leyton, Leytonstone, Snaresbrook, South Woodford, Woodford, Buckhurst Hill,
     Loughton, Debden, Theydon Bois, Epping]
  - [Ealing Broadway, West Acton, North Acton]
  - [Leytonstone, Wanstead, Redbridge, Gants Hill, Newbury Park, Barkingside, Fairlop, Hainault,
     Grange Hill, Chigwell, Roding Valley, Woodford]
Circle:
  - [Hammersmith (H&C), Goldhawk Road, Shepherd's Bush Market, Wood Lane, Latimer Road,
     Ladbroke Grove, Westbourne Park, Royal Oak, Paddington, Edgware Road, Baker Street,
     Great Portland Street, Euston Square, King's Cross St. Pancras, Farringdon, Barbican,
     Moorgate, Liverpool Street, Aldgate, Tower Hill, Bank, Cannon Street, Mansion House,
     Blackfriars, Temple, Embankment, Westminster, St. James's Park, Victoria, Sloane Square,
     South Kensington, Gloucester Road, High Street Kensington, Notting Hill Gate, Bayswater,
     Paddington, Edgware Road]
District:
  - [Ealing Broadway, Ealing Common, Acton Town, Chiswick Park, Turnham Green, Stamford Brook,
     Ravenscourt Park, Hammersmith, Barons Court, West Kensington, Earl's Court, Gloucester Road,
     South Kensington, Sloane Square, Victoria, St. James's Park, Westminster, Embankment, Temple,
     Blackfriars, Mansion House, Cannon Street, Bank, Tower Hill, Aldgate East, Whitechapel,
     Stepney Green, Mile End, Bow Road, Bromley-by-Bow, West Ham, Plaistow, Upton Park, East Ham,
     Barking, Upney, Becontree, Dagenham Heathway, Dagenham East, Elm Park, Hornchurch,
     Upminster Bridge, Upminster]
  - [Richmond, Kew Gardens, Gunnersbury, Turnham Green]
  - [Wimbledon, Wimbledon Park, Southfields, East Putney, Putney Bridge, Parsons Green,
     Fulham Broadway, West Brompton, Earl's Court, High Street Kensington, Notting Hill Gate,
     Bayswater, Paddington, Edgware Road]
  - [Kensington (Olympia), Earl's Court]
Hammersmith & City:
  - [Hammersmith (H&C), Goldhawk Road, Shepherd's Bush Market, Wood Lane, Latimer Road,
     Ladbroke Grove, Westbourne Park, Royal Oak, Paddington, Edgware Road, Baker Street,
     Great Portland Street, Euston Square, King's Cross St. Pancras, Farringdon, Barbican,
     Moorgate, Liverpool Street, Aldgate East, Whitechapel, Stepney Green, Mile End, Bow Road,
     Bromley-by-Bow, West Ham, Plaistow, Upton Park, East Ham, Barking]
Jubilee:
  - [Stanmore, Canons Park, Queensbury, Kingsbury, Wembley Park, Neasden, Dollis Hill,
     Willesden Green, Kilburn, West Hampstead, Finchley Road, Swiss Cottage, St. John's Wood,
     Baker Street, Bond Street, Green Park, Westminster, Waterloo, Southwark, London Bridge,
     Bermondsey, Canada Water, Canary Wharf, North Greenwich, Canning Town, West Ham, Stratford]
Metropolitan:
  - [Aldgate, Liverpool Street, Moorgate, Barbican, Farringdon, King's Cross St. Pancras,
     Euston Square, Great Portland Street, Baker Street, Finchley Road, Wembley Park, Preston Road,
     Northwick Park, Harrow-on-the-Hill, North Harrow, Pinner, Northwood Hills, Northwood,
     Moor Park, Rickmansworth, Chorleywood, Chalfont & Latimer, Amersham]
  - [Chalfont & Latimer, Chesham]
  - [Moor Park, Croxley, Watford]
  - [Harrow-on-the-Hill, West Harrow, Rayners Lane, Eastcote, Ruislip Manor, Ruislip, Ickenham,
     Hillingdon, Uxbridge]
Northern:
  - [Edgware, Burnt Oak, Colindale, Hendon Central, Brent Cross, Golders Green, Hampstead,
     Belsize Park, Chalk Farm, Camden Town, Mornington Crescent, Euston, Warren Street,
     Goodge Street, Tottenham Court Road, Leicester Square, Charing Cross, Embankment, Waterloo,
     Kennington]
  - [High Barnet, Totteridge & Whetstone, Woodside Park, West Finchley, Finchley Central,
     East Finchley, Highgate, Archway, Tufnell Park, Kentish Town, Camden Town, Euston,
     King's Cross St. Pancras, Angel, Old Street, Moorgate, Bank, London Bridge, Borough,
     Elephant & Castle, Kennington, Oval, Stockwell, Clapham North, Clapham Common, Clapham South,
     Balham, Tooting Bec, Tooting Broadway, Colliers Wood, South Wimbledon, Morden]
  - [Mill Hill East, Finchley Central]
Piccadilly:
  - [Cockfosters, Oakwood, Southgate, Arnos Grove, Bounds Green, Wood Green, Turnpike Lane,
     Manor House, Finsbury Park, Arsenal, Holloway Road, Caledonian Road, King's Cross St. Pancras,
     Russell Square, Holborn, Covent Garden, Leicester Square, Piccadilly Circus, Green Park,
     Hyde Park Corner, Knightsbridge, South Kensington, Gloucester Road, Earl's Court, Barons Court,
     Hammersmith, Acton Town, South Ealing, Northfields, Boston Manor, Osterley, Hounslow East,
     Hounslow Central, Hounslow West, Hatton Cross, Heathrow Terminals 1-2-3, Heathrow Terminal 5]
  - [Hatton Cross, Heathrow Terminal 4, Heathrow Terminals 1-2-3]
  - [Acton Town, Ealing Common, North Ealing, Park Royal, Alperton, Sudbury Town, Sudbury Hill,
     South Harrow, Rayners Lane, Eastcote, Ruislip Manor, Ruislip, Ickenham, Hillingdon, Uxbridge]
Victoria:
  - [Walthamstow Central, Blackhorse Road, Tottenham Hale, Seven Sisters, Finsbury Park,
     Highbury & Islington, King's Cross St. Pancras, Euston, Warren Street, Oxford Circus,
     Green Park, Victoria, Pimlico, Vauxhall, Stockwell, Brixton]
Waterloo & City:
  - [Waterloo, Bank]
