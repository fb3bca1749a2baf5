"""What the region of a language, as in en-GB, says of values. Regions are those of ISO 3166."""

MONTH_FIRST = ("US", "PH", "PR")
BOTH_ORDERS = ("CA", "ZA")
DECIMAL_POINT = ("MX", "US", "PR", "DO", "GT", "HN", "NI", "PA", "PE", "SV")
# For names that several currencies share, as dollars, pesos and cents.
CURRENCIES = {
    **dict.fromkeys(("AT", "BE", "DE", "ES", "FR", "IE", "IT", "LU", "MT", "NL", "PT"), "EUR"),
    **{"US": "USD", "CA": "CAD", "AU": "AUD", "NZ": "NZD", "SG": "SGD", "HK": "HKD"},
    **{"MX": "MXN", "AR": "ARS", "CO": "COP", "CL": "CLP", "UY": "UYU", "DO": "DOP", "CU": "CUP", "PH": "PHP"},
    **{"SE": "SEK", "NO": "NOK", "DK": "DKK", "CZ": "CZK", "IS": "ISK"},
    **{"BR": "BRL", "CH": "CHF", "IN": "INR", "PK": "PKR", "LK": "LKR", "NP": "NPR"},
}
