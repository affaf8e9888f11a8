; A courier on a bicycle carries one parcel at a time along streets that take
; different times.
(define (domain courier)
  (:requirements :strips :typing :action-costs)
  (:types place parcel)
  (:predicates
    (courier-at ?p - place)
    (street ?from ?to - place)
    (at ?x - parcel ?p - place)
    (carrying ?x - parcel)
    (basket-empty))
  (:functions
    (minutes ?from ?to - place)
    (total-cost))

  (:action ride
    :parameters (?from ?to - place)
    :precondition (and (courier-at ?from) (street ?from ?to))
    :effect (and (not (courier-at ?from)) (courier-at ?to)
                 (increase (total-cost) (minutes ?from ?to))))

  (:action collect
    :parameters (?x - parcel ?p - place)
    :precondition (and (courier-at ?p) (at ?x ?p) (basket-empty))
    :effect (and (not (at ?x ?p)) (not (basket-empty)) (carrying ?x)
                 (increase (total-cost) 1)))

  (:action deliver
    :parameters (?x - parcel ?p - place)
    :precondition (and (courier-at ?p) (carrying ?x))
    :effect (and (not (carrying ?x)) (basket-empty) (at ?x ?p)
                 (increase (total-cost) 1))))
