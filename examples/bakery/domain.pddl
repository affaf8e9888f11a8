; A bakery. Each action takes a day.
(define (domain bakery)
  (:requirements :typing :numeric-fluents)
  (:types product)
  (:functions (days-left) (cash) (flour) (ovens)
              (sack-size) (sack-price) (oven-price)
              (flour-per-oven ?p - product) (takings-per-oven ?p - product))

  (:action buy-flour
    :parameters ()
    :precondition (and (>= (days-left) 1) (>= (cash) (sack-price)))
    :effect (and (decrease (days-left) 1)
                 (decrease (cash) (sack-price))
                 (increase (flour) (sack-size))))

  (:action build-oven
    :parameters ()
    :precondition (and (>= (days-left) 1) (>= (cash) (oven-price)))
    :effect (and (decrease (days-left) 1)
                 (decrease (cash) (oven-price))
                 (increase (ovens) 1)))

  (:action bake
    :parameters (?p - product)
    :precondition (and (>= (days-left) 1) (>= (flour) (* (ovens) (flour-per-oven ?p))))
    :effect (and (decrease (days-left) 1)
                 (decrease (flour) (* (ovens) (flour-per-oven ?p)))
                 (increase (cash) (* (ovens) (takings-per-oven ?p))))))
