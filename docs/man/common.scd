# ENVIRONMENT

*IOLOG_DB*
	The store, unless *--db* names one. The default is _iolog.db_ in the current folder.

*TZ*
	The zone in which dates are read and shown.

# EXIT STATUS

*0*
	Everything was done.

*1*
	Something could not be read or done. Standard error names the file and the cause.

*2*
	The call was wrong or ambiguous.

# SEE ALSO

*iolog*(1), *iolog-import*(1), *iolog-report*(1), *iolog-plot*(1), *iolog-sql*(1),
*iolog-remove*(1)

The manual and the recipes are in _share/doc/iolog_, under the installation's prefix.
