; How soon can the bakery have three ovens and 300 in the till?
(define (problem expansion) (:domain bakery)
  (:objects bread cake - product)
  (:init (= (days-left) 30) (= (cash) 20) (= (flour) 5) (= (ovens) 1)
         (= (sack-size) 25) (= (sack-price) 17.5) (= (oven-price) 60)
         (= (flour-per-oven bread) 1.5) (= (takings-per-oven bread) 21.9)
         (= (flour-per-oven cake) 4) (= (takings-per-oven cake) 38.4))
  (:goal (and (>= (ovens) 3) (>= (cash) 300)))
  (:metric minimize (total-time)))
