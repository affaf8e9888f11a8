; How much can the bakery have in the till after two weeks?
(define (problem fortnight) (:domain bakery)
  (:objects bread cake - product)
  (:init (= (days-left) 14) (= (cash) 20) (= (flour) 5) (= (ovens) 1)
         (= (sack-size) 25) (= (sack-price) 17.5) (= (oven-price) 60)
         (= (flour-per-oven bread) 1.5) (= (takings-per-oven bread) 21.9)
         (= (flour-per-oven cake) 4) (= (takings-per-oven cake) 38.4))
  (:goal (and))
  (:metric maximize (cash)))
