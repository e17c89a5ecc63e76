title: Classic ELB
shapes:
  IdleTimeout: {max: 4000} # the user guide's figure; the model's 3600 is out of date
