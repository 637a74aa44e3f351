// Stands in for the part of <locale> that needs gettext.
