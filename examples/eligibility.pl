% A housing grant, as its policy is written: in layers.
eligible(P) :- resident(P), of_modest_means(P), \+ disqualified(P).

resident(P) :- lives_in(P, Town), district(Town), years_there(P, Years), Years >= 2.

of_modest_means(P) :- income(P, Income), ceiling(P, Ceiling), Income =< Ceiling.
ceiling(P, Ceiling) :- children(P, N), N > 0, Ceiling is 30000 + 5000 * N.
ceiling(P, 24000) :- children(P, 0).

disqualified(P) :- owns(P, house).

% The applicants.
district(ashby).
lives_in(ana, ashby).  years_there(ana, 6).  income(ana, 36000).  children(ana, 2).
lives_in(ben, ashby).  years_there(ben, 3).  income(ben, 21000).  children(ben, 0).
lives_in(cho, ashby).  years_there(cho, 9).  income(cho, 31000).  children(cho, 1).
owns(ana, car).
