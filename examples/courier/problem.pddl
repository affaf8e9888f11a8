; The street straight up to the castle is steep: the way round by the market is quicker.
(define (problem morning-round)
  (:domain courier)
  (:objects depot market castle - place
            cake letter - parcel)
  (:init
    (courier-at depot) (basket-empty)
    (at cake depot) (at letter castle)
    (street depot market)  (= (minutes depot market) 3)
    (street market depot)  (= (minutes market depot) 3)
    (street market castle) (= (minutes market castle) 5)
    (street castle market) (= (minutes castle market) 2)
    (street depot castle)  (= (minutes depot castle) 12)
    (street castle depot)  (= (minutes castle depot) 4)
    (= (total-cost) 0))
  (:goal (and (at cake castle) (at letter market)))
  (:metric minimize (total-cost)))
